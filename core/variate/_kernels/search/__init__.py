"""The search for a quantile, which every law of one number shares."""
