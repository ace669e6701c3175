"""One sheet of a workbook: .xlsx, .xls or .ods, through calamine."""

import zipfile
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.formats.ods_cells import CONTENT, OdsSheet, ods_sheets
from variate_cli.input.formats.xlsx_cells import WORKBOOK, XlsxSheet
from variate_cli.input.frame import Frame, TypedFrame
from variate_cli.input.numerals import UNSTORED, find_notation, is_number
from variate_cli.input.source import Source

PROVING_TEXTS = 1000  # So many cells of text may prove the decimal mark of numbers stored as text.


def read(source: Source) -> Iterator[Frame]:
    """The sheet that --sheet names, or else the only visible one that holds numbers."""
    name, options = source.name, source.heading.options
    data = source.whole("bytes in the workbook")
    try:
        sheets = _sheets(name, data, options.sheet)
    except (InputError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in calamine's Rust is not even an Exception.
        raise InputError(
            f"{name} is not a readable .xlsx, .xls or .ods workbook: {error}"
        ) from None
    titles = list(sheets)
    numeric = [t for t in titles if any(is_number(str(v)) for v in sheets[t].flat)] or titles[:1]
    if len(numeric) != 1:
        raise InputError(f"{name} has the sheets {listed(titles)}; choose one with --sheet")
    values, name = sheets[numeric[0]], f"{name}, sheet {numeric[0]}"
    texts = islice((value for value in values.flat if type(value) is str), PROVING_TEXTS)
    notation = find_notation(texts, options)
    yield TypedFrame(source.heading._replace(name=name, notation=notation, keyed=False), values)


def _sheets(name: str, data: bytes, wanted: str | None) -> dict[str, Any]:
    """The values of each sheet that may be meant."""
    archive = _archive(name, data) if data.startswith(b"PK") else None  # An .xls file is none.
    xlsx = archive if archive and WORKBOOK in archive.namelist() else None
    ods = ods_sheets(archive) if archive and not xlsx else {}
    # calamine lays out every sheet of an .ods file as soon as it is opened.
    limits.check(name, "cells", sum(sheet.cells for sheet in ods.values()), limits.HELD_CELLS)
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    return {
        title: _values(name, book, title, XlsxSheet(xlsx, title) if xlsx else None, ods.get(title))
        for title in _candidates(name, book, wanted)
    }


def _archive(name: str, data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(BytesIO(data))
    size = sum(member.file_size for member in archive.infolist())
    limits.check(name, "bytes in the unpacked workbook", size, limits.HELD_BYTES)
    if {WORKBOOK, CONTENT}.isdisjoint(archive.namelist()):
        raise InputError(f"{name} is a zip archive, but no .xlsx or .ods workbook; unpack it")
    return archive


def _candidates(name: str, book: CalamineWorkbook, wanted: str | None) -> list[str]:
    if wanted is None:
        return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    named = [title for title in book.sheet_names if folded(title) == folded(wanted)]
    if found := named or [t for n, t in enumerate(book.sheet_names, 1) if str(n) == wanted]:
        return found
    raise InputError(f"{name} has no sheet '{wanted}'; its sheets are {listed(book.sheet_names)}")


def _values(
    name: str, book: CalamineWorkbook, title: str, xlsx: XlsxSheet | None, ods: OdsSheet | None
) -> Any:
    """The rows from the first on, without the empty columns to their left."""
    # calamine lays a sheet out in full, so a few far-flung cells could exhaust the memory.
    height, width = xlsx.extent() if xlsx else (0, 0)
    limits.check(name, "cells", height * width, limits.HELD_CELLS)
    sheet = book.get_sheet_by_name(title, load_merged_cells=not ods)
    last_row, last_column = sheet.end or (-1, -1)
    height, width = max(height, last_row + 1), max(width, last_column + 1)
    limits.check(name, "cells", height * width, limits.HELD_CELLS)
    values = np.full((height, width), "", object)
    rows: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for target, row in zip(values, rows, strict=False):
        target[: len(row)] = [value.value if type(value) is CellError else value for value in row]
    for area in xlsx.uncalculated() if xlsx else ():
        values[area] = UNSTORED
    # A cell that is merged downwards holds for every row that it covers.
    for (top, left), (bottom, _) in ods.merged_downwards if ods else sheet.merged_cell_ranges:
        values[top : bottom + 1, left : left + 1] = values[top : top + 1, left : left + 1]
    margin = next((i for i, column in enumerate(values.T) if (column != "").any()), 0)
    return values[:, margin:]
