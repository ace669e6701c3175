"""Special functions, and the arithmetic under them."""
