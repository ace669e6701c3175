"""How a summary shows itself in a terminal and in a notebook."""

from collections.abc import Sequence
from html import escape

from variate.diagnostics import Summary

MOST_ROWS = 20
HEADINGS = {"mean": "mean", "sd": "sd", "q2_5": "2.5%", "q50": "50%", "q97_5": "97.5%"}


def summary_text(summary: Sequence[Summary], title: str) -> str:
    rows = _cells(summary)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])
        for name, *figures in rows
    ]
    return "\n".join([_caption(summary, title), *lines])


def summary_html(summary: Sequence[Summary], title: str) -> str:
    headings, *rows = ([escape(cell) for cell in row] for row in _cells(summary))
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(
        f"<tr><th>{name}</th><td>{'</td><td>'.join(figures)}</td></tr>" for name, *figures in rows
    )
    caption = escape(_caption(summary, title))
    return f"<table><caption>{caption}</caption><tr>{head}</tr>{body}</table>"


def _caption(summary: Sequence[Summary], title: str) -> str:
    is_cut = len(summary) > MOST_ROWS
    return f"{title} (the first {MOST_ROWS} of {len(summary):,} variables)" if is_cut else title


def _cells(summary: Sequence[Summary]) -> list[list[str]]:
    rows = [
        [row.variable, *(f"{getattr(row, field):.5g}" for field in HEADINGS)]
        for row in summary[:MOST_ROWS]
    ]
    return [["", *HEADINGS.values()], *rows]
