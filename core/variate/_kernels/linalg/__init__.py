"""Linear algebra on small matrices, and on stacks of them."""
