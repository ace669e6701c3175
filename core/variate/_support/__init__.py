"""What the library's subjects share, and users never import."""
