"""Compiled loops do not check their indices, so each entry point checks its arrays' shapes."""


def require_shapes(agree: bool) -> None:
    if not agree:
        raise ValueError("a kernel was given arrays whose shapes do not agree")


def parts_of(rows: int, columns: int) -> int:
    """1 for a square matrix of doubles, and 2 for the view in doubles of a complex one."""
    require_shapes(rows > 0 and columns in (rows, 2 * rows))
    return columns // rows
