"""Exact laws from their cumulant functions, by one numerical inversion."""
