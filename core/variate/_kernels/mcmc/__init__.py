"""Gibbs sweeps, and the loops of the convergence diagnostics."""
