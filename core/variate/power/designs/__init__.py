"""The designs. Effect sizes and noncentralities are Cohen's (1988), as G*Power uses them."""
