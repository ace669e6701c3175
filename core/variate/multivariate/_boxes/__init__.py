"""The probability that a normal or t vector lies in a box, and its equicoordinate quantiles."""
