"""One sheet of an .xlsx workbook."""

import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import Any
from xml.etree.ElementTree import fromstring

import numpy as np
from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.frame import Frame, TypedFrame
from variate_cli.input.numerals import UNSTORED, find_notation, is_number
from variate_cli.input.source import Source

# The column letters and row number of a cell's XML element, unless that element is empty.
CELL = rb"""r=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]*>"""
BARE_FORMULA = rb"<f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>"  # A formula with no stored value.


def read(source: Source) -> Iterator[Frame]:
    """The sheet that --sheet names, or else the only visible one that holds numbers."""
    name, options = source.name, source.heading.options
    data = source.file.read(limits.HELD_BYTES + 1)
    limits.check(name, "bytes in the workbook", len(data), limits.HELD_BYTES)
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            limits.check(name, "bytes in the unpacked workbook", size, limits.HELD_BYTES)
            book = CalamineWorkbook.from_filelike(BytesIO(data))
            titles = _candidates(name, book, options.sheet)
            sheets = {t: _values(name, book, t, _sheet_xml(archive, t)) for t in titles}
    except (InputError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in calamine's Rust is not even an Exception.
        raise InputError(f"{name} is not a readable .xlsx workbook: {error}") from None
    numeric = [t for t in titles if any(is_number(str(v)) for v in sheets[t].flat)] or titles[:1]
    if len(numeric) != 1:
        raise InputError(f"{name} has the sheets {listed(titles)}; choose one with --sheet")
    values, name = sheets[numeric[0]], f"{name}, sheet {numeric[0]}"
    notation = find_notation(islice((v for v in values.flat if type(v) is str), 1000), options)
    yield TypedFrame(source.heading._replace(name=name, notation=notation, keyed=False), values)


def _candidates(name: str, book: CalamineWorkbook, wanted: str | None) -> list[str]:
    if wanted is None:
        return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    named = [title for title in book.sheet_names if folded(title) == folded(wanted)]
    if found := named or [t for n, t in enumerate(book.sheet_names, 1) if str(n) == wanted]:
        return found
    raise InputError(f"{name} has no sheet '{wanted}'; its sheets are {listed(book.sheet_names)}")


def _values(name: str, book: CalamineWorkbook, title: str, xml: bytes) -> Any:
    """The rows from the first on, without the empty columns to their left."""
    places = re.findall(CELL, xml)
    height = max((int(digits) for _, digits in places), default=0)
    width = max(map(_column_number, {letters for letters, _ in places}), default=0)
    # calamine lays a sheet out in full, so a few far-flung cells could exhaust the memory.
    limits.check(name, "cells", height * width, limits.HELD_CELLS)
    sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    rows: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    values = np.full((max(height, len(rows)), max([width, *map(len, rows[:1])])), "", object)
    for target, row in zip(values, rows, strict=False):
        target[: len(row)] = [value.value if type(value) is CellError else value for value in row]
    for cell in re.finditer(CELL + BARE_FORMULA, xml) if b"<f" in xml else ():
        if b't="str"' not in cell[0]:  # With t="str", the stored value is the empty text.
            values[int(cell[2]) - 1, _column_number(cell[1]) - 1] = UNSTORED
    # A cell that is merged downwards holds for every row that it covers.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        values[top : bottom + 1, left : left + 1] = values[top : top + 1, left : left + 1]
    return values[:, next((i for i, column in enumerate(values.T) if (column != "").any()), 0) :]


def _column_number(letters: bytes) -> int:
    return sum((code - ord("@")) * 26**place for place, code in enumerate(letters.upper()[::-1]))


def _sheet_xml(archive: zipfile.ZipFile, title: str) -> bytes:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    key = next(value for name, value in sheet.items() if name.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
