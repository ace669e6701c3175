"""The probability of a box under a normal or t law: by quadrature, or by quasi-random points."""
