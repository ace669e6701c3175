"""Passes over the blocks of a stream of draws."""
