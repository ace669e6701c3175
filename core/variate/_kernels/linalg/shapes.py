"""Compiled loops do not check their indices, so each entry point checks its arrays' shapes."""


def require_shapes(agree: bool) -> None:
    if not agree:
        raise ValueError("a kernel was given arrays whose shapes do not agree")
