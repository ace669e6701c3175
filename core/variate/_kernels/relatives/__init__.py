"""Loops that only the Wishart's relatives and arrays of laws need."""
