"""The Poisson mixture behind the noncentral laws, and its inverses."""
