"""Complex numbers as Python, NumPy, R, MATLAB and Julia write them: 1+2j, (1+2j), 1 + 2i, 2im."""

import re

UNSIGNED = r"(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
# numpy.savetxt writes the sign of a negative imaginary part as +-.
COMPLEX = (
    rf"\(?\s*(?:(?P<real>[-+]?{UNSIGNED})\s*(?=[-+]))?"
    rf"\+?(?P<sign>-?)\s*(?P<imaginary>{UNSIGNED})(?:j|i|im)\s*\)?"
)
ENDINGS = ("j", "i", "im", "j)", "i)")


def complex_parts(cell: str) -> tuple[str, str] | None:
    """The real and the imaginary part as they are written, or None for any other cell."""
    text = cell.strip()
    found = text.endswith(ENDINGS) and re.fullmatch(COMPLEX, text.replace("−", "-"))
    return (found["real"] or "0", found["sign"] + found["imaginary"]) if found else None


def may_hold_complex(text: str) -> bool:
    """A quick look at many cells at once. A wrong yes only costs time."""
    return "j" in text or "i" in text


def joined_parts(line: str) -> str:
    """The line without the spaces that NumPy and MATLAB print inside a number: 1. +2.j, 1 + 2i."""
    if not (may_hold_complex(line) and re.search(r"[\d.][ij]", line)):
        return line
    # NumPy pads the real part, which always has a point. MATLAB's `1 -2i` is two numbers.
    padded = r"(\.\d*(?:e[-+]\d+)?) +(?=[-+]\d+\.\d*(?:e[-+]\d+)?j)"
    spaced = rf"(?<=[\d.]) ([-+]) (?={UNSIGNED}[ij])"
    return re.sub(spaced, r"\1", re.sub(padded, r"\1", line))
