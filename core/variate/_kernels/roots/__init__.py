"""The extreme roots of a Wishart matrix or of a pair of them, and the sample correlation."""
