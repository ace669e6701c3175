"""The powers that are integrals: those of Welch's test and of two one-sided tests."""
