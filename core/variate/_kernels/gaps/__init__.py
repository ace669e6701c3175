"""Missing values in normal data."""
