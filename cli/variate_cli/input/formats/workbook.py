"""One sheet of an .xlsx workbook."""

import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import fromstring

from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.frame import Frame, Heading, TypedFrame
from variate_cli.input.numerals import UNSTORED, find_notation, is_number
from variate_cli.input.source import Source

# The column letters and row number of a cell's XML element, unless that element is empty.
CELL = rb"""r=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]*>"""
BARE_FORMULA = rb"<f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>"  # A formula with no stored value.


def read(source: Source) -> Iterator[Frame]:
    """The sheet that --sheet names, or else the only visible one that holds numbers."""
    file = BytesIO(source.file().read(limits.HELD_BYTES + 1))
    limits.check_bytes(source.name, "the workbook", len(file.getbuffer()))
    try:
        with zipfile.ZipFile(file) as archive:
            _check_size(source.name, archive)
            workbook = CalamineWorkbook.from_filelike(BytesIO(file.getvalue()))
            titles = _candidates(source, workbook)
            sheets = {title: _values(workbook, archive, title) for title in titles}
    except (InputError, MemoryError):
        raise
    except BaseException as error:
        # zipfile, zlib and calamine each fail in their own way, and a Rust panic is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError(f"{source.name} is not a readable .xlsx workbook: {error}") from None
    numeric = [t for t in titles if any(is_number(str(v)) for v in chain(*sheets[t]))] or titles[:1]
    if len(numeric) != 1:
        raise InputError(f"{source.name} has the sheets {listed(titles)}; choose one with --sheet")
    name, rows = f"{source.name}, sheet {numeric[0]}", sheets[numeric[0]]
    texts = (value for value in chain(*rows) if isinstance(value, str))
    notation = find_notation(islice(texts, 1000), source.options)
    yield TypedFrame(Heading(name, source.options, source.purpose, "row", notation), rows)


def _check_size(name: str, archive: zipfile.ZipFile) -> None:
    """calamine lays a sheet out in full, so a few far-flung cells could exhaust the memory."""
    archive.getinfo("xl/workbook.xml")
    limits.check_bytes(name, "the unpacked workbook", sum(m.file_size for m in archive.infolist()))
    for member in archive.infolist():
        places = re.findall(CELL, archive.read(member))
        rows = max((int(digits) for _, digits in places), default=0)
        columns = max(map(_column_number, {letters for letters, _ in places}), default=0)
        limits.check_cells(name, rows * columns)


def _column_number(letters: bytes) -> int:
    return sum((code - ord("@")) * 26**place for place, code in enumerate(letters.upper()[::-1]))


def _candidates(source: Source, workbook: CalamineWorkbook) -> list[str]:
    titles, wanted = workbook.sheet_names, source.options.sheet
    if wanted is None:
        return [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    named = [title for title in titles if folded(title) == folded(wanted)]
    numbered = [title for number, title in enumerate(titles, 1) if str(number) == wanted]
    if not (named or numbered):
        raise InputError(f"{source.name} has no sheet '{wanted}'; its sheets are {listed(titles)}")
    return named or numbered


def _values(workbook: CalamineWorkbook, archive: zipfile.ZipFile, title: str) -> list[list[Any]]:
    """The rows from the first on, without the empty columns to their left."""
    sheet = workbook.get_sheet_by_name(title, load_merged_cells=True)
    rows: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[v.value if type(v) is CellError else v for v in row] for row in rows]
    xml = _sheet_xml(archive, title)
    for cell in re.finditer(CELL + BARE_FORMULA, xml) if b"<f" in xml else ():
        if b't="str"' not in cell[0]:  # With t="str", the stored value is the empty text.
            rows += [[] for _ in range(int(cell[2]) - len(rows))]
            row, column = rows[int(cell[2]) - 1], _column_number(cell[1])
            row += [""] * (column - len(row))
            row[column - 1] = UNSTORED
    width, left = max(map(len, rows), default=0), sheet.start[1] if sheet.start else 0
    rows = [row + [""] * (width - len(row)) for row in rows]
    # A cell that is merged downwards holds for every row that it covers.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1] if column < width else ():
            row[column] = rows[top][column]
    return [row[left:] for row in rows] if left and b"<f" not in xml else rows


def _sheet_xml(archive: zipfile.ZipFile, title: str) -> bytes:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    key = next(value for name, value in sheet.items() if name.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
