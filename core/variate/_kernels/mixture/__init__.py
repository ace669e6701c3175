"""The noncentral laws, as Poisson mixtures of beta laws, on a chunk of rows at a time.

Each stage is a loop over the rows of a chunk, which the compiler runs in vector lanes. No row's
arithmetic depends on another's, and a single row is a chunk of one. docs/noncentral.md lists
the stages.

To stay in lanes, a loop reads its columns before it chooses between values, writes each column
on every path, and calls only inline functions. What is rare gets a plain loop of its own.
"""
