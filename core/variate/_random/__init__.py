"""Seeded streams, and variates in bulk."""
