"""One sheet of an .xlsx workbook, as rows of cells."""

import re
import zipfile
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple

from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.formats.json_values import Numeral
from variate_cli.input.source import Source
from variate_cli.input.text.cells import Record
from variate_cli.input.text.numerals import Notation, find_notation, is_number


class Sheet(NamedTuple):
    name: str  # Of the file and the sheet.
    records: list[Record]
    notation: Notation


def read_sheet(source: Source) -> Sheet:
    """The sheet that --sheet names, or else the only visible one that holds numbers."""
    try:
        workbook = CalamineWorkbook.from_filelike(_checked_archive(source))
        titles = _candidates(source, workbook)
        sheets = {title: _records(workbook, title) for title in titles}
    except (InputError, MemoryError):
        raise
    except BaseException as error:
        # zipfile, zlib and calamine each fail in their own way, and a Rust panic is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError(f"{source.name} is not a readable .xlsx workbook: {error}") from None
    numeric = [title for title in titles if _holds_numbers(sheets[title])] or titles[:1]
    if len(numeric) != 1:
        raise InputError(f"{source.name} has the sheets {listed(titles)}; choose one with --sheet")
    records = sheets[numeric[0]]
    texts = (cell for _, cells in records for cell in cells if type(cell) is not Numeral)
    notation = find_notation(islice(texts, 1000), source.options)
    if notation.decimal == ",":
        records = [(number, list(map(_with_comma, cells))) for number, cells in records]
    return Sheet(f"{source.name}, sheet {numeric[0]}", records, notation)


def _checked_archive(source: Source) -> BytesIO:
    """calamine lays a sheet out in full, so a few far-flung cells could exhaust the memory."""
    file = BytesIO()
    for chunk in source.chunks:
        file.write(chunk)
        limits.check_bytes(source.name, "the workbook", file.tell())
    with zipfile.ZipFile(file) as archive:
        archive.getinfo("xl/workbook.xml")
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_bytes(source.name, "the unpacked workbook", unpacked)
        for member in archive.infolist():
            limits.check_cells(source.name, _spanned_cells(archive.read(member)))
    file.seek(0)
    return file


def _spanned_cells(xml: bytes) -> int:
    """The area from A1 to the last row and column of the cells that are not empty elements."""
    places = re.findall(rb"""r=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]*>""", xml)
    rows = max((int(digits) for _, digits in places), default=0)
    columns = max(map(_column_number, {letters for letters, _ in places}), default=0)
    return rows * columns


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


def _records(workbook: CalamineWorkbook, title: str) -> list[Record]:
    sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
    first = sheet.start[0] + 1 if sheet.start else 1
    rows: list[Any] = sheet.to_python(preserve_errors=True)
    return [(number, list(map(_cell, row))) for number, row in enumerate(rows, first)]


def _cell(value: Any) -> str:
    if type(value) in (float, int):
        return Numeral(repr(value).removesuffix(".0"))
    return value.value if isinstance(value, CellError) else str(value)


def _with_comma(cell: str) -> str:
    return cell.replace(".", ",") if type(cell) is Numeral else cell


def _holds_numbers(records: list[Record]) -> bool:
    return any(is_number(cell) for _, cells in records for cell in cells)
