"""Sections as lines of text.

rich's own tables crop long numbers and take 100 µs a cell, so the alignment is done here.
"""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import typer

from variate_cli.output.results import Section, Table
from variate_cli.output.text import printable

GAP = "  "
UNDEFINED = "-"
VERDICTS = {True: ("ok", "green"), False: ("FAIL", "red")}
NARROWEST_PROSE = 30


class _Column(NamedTuple):
    cells: list[str]  # Padded to `width`; the header, if any, is the first.
    width: int
    is_text: bool


class Page(NamedTuple):
    width: int
    colour: bool
    digits: int | None

    def lines(self, section: Section) -> Iterator[str]:
        if isinstance(section, str):
            for paragraph in section.split("\n"):
                yield from _wrap(printable(paragraph), self.width)
            return
        if section.title:
            yield self._styled(printable(section.title), bold=True)
        if section.rows:
            yield from self._table(section)

    def _table(self, table: Table) -> Iterator[str]:
        headers: Sequence[str | None] = table.columns or [None] * len(table.rows[0])
        columns = [
            self._column(header, values, self.digits or table.digits)
            for header, values in zip(headers, zip(*table.rows, strict=True), strict=True)
        ]
        indent = sum(column.width + len(GAP) for column in columns[:-1])
        # A last column of prose is folded under itself, where other columns would move down.
        folds = columns[-1].is_text and self.width - indent >= NARROWEST_PROSE
        for number, panel in enumerate([columns] if folds else self._panels(columns, table)):
            if number:
                yield ""
            for row, (*leading, last) in enumerate(zip(*(c.cells for c in panel), strict=True)):
                first, *rest = _wrap(last.rstrip(), self.width - indent) if folds else [last]
                line = GAP.join([*leading, first]).rstrip()
                yield self._styled(line, dim=True) if table.columns and row == 0 else line
                yield from (" " * indent + part for part in rest)

    def _panels(self, columns: list[_Column], table: Table) -> Iterator[list[_Column]]:
        """Groups of columns that fit the page, each led by the row names if there are any."""
        names = columns[:1] if columns[0].is_text else []
        panel: list[_Column] = []
        used = self.width
        for place, column in enumerate(columns[len(names) :], len(names)):
            group = columns[place : table.together.stop] if place in table.together else [column]
            needed = sum(len(GAP) + other.width for other in group)
            may_start_panel = place not in table.together[1:]
            if may_start_panel and used + needed > self.width:
                if panel:
                    yield names + panel
                panel, used = [], names[0].width if names else -len(GAP)
            panel.append(column)
            used += len(GAP) + column.width
        yield names + panel

    def _column(self, header: str | None, values: Sequence[Any], digits: int) -> _Column:
        texts = [_text(value, digits) for value in values]
        is_text = any(isinstance(value, str | bool) for value in values)
        if not is_text and not any(isinstance(value, complex) for value in values):
            texts = _aligned_on_point(texts)
        if header is not None:
            texts.insert(0, printable(header))
        widths = [_width(text) for text in texts]
        width = max(widths)
        for row, value in enumerate(values, start=header is not None):
            if isinstance(value, bool):
                texts[row] = self._styled(texts[row], fg=VERDICTS[value][1])
        padding = (" " * (width - used) for used in widths)
        cells = [t + pad if is_text else pad + t for t, pad in zip(texts, padding, strict=True)]
        return _Column(cells, width, is_text)

    def _styled(self, text: str, **style: Any) -> str:
        return typer.style(text, **style) if self.colour else text


def _text(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return UNDEFINED if math.isnan(value) else f"{value:.{digits}g}"
    if isinstance(value, complex):
        return f"{value.real:.{digits}g}{value.imag + 0:+.{digits}g}j"
    if isinstance(value, bool):
        return VERDICTS[value][0]
    return UNDEFINED if value is None else printable(str(value))


def _aligned_on_point(numbers: list[str]) -> list[str]:
    decimals = [len(text) - text.index(".") if "." in text else 0 for text in numbers]
    most = max(decimals)
    return [text + " " * (most - own) for text, own in zip(numbers, decimals, strict=True)]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _wrap(text: str, width: int) -> list[str]:
    if len(text) <= width:
        return [text]
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
