"""Loops over bytes, for reading and writing tables."""
