"""The largest root of a Wishart matrix or of a pair of them, and the sample correlation."""
