"""Variates and Bartlett factors."""
