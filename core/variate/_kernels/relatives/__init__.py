"""Loops that only the Wishart's relatives need: vector laws, and quotients of factors."""
