"""What calamine does not tell of an .xlsx sheet: its extent, and formulas that have no value."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import fromstring

WORKBOOK = "xl/workbook.xml"
PLACE = rb"([A-Za-z]{1,7})(\d{1,10})"
CELL = rb"""r=["']%b["'][^<>/]*>""" % PLACE  # The opening tag of a cell that is not empty.
FORMULA = rb"<f\b[^<]*(?:</f>)?"
NO_VALUE = rb"(?:<v ?/>|<v></v>)?</c>"
ZERO = rb"<v>0</v></c>"


class XlsxSheet:
    def __init__(self, archive: zipfile.ZipFile, title: str) -> None:
        workbook = fromstring(archive.read(WORKBOOK))
        sheet = next(s for s in workbook.iterfind(".//{*}sheet") if s.get("name") == title)
        key = next(value for name, value in sheet.items() if name.endswith("}id"))
        links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
        self.xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
        # A writer that cannot calculate, such as XlsxWriter, stores 0 for each formula and asks
        # for a calculation on loading. A spreadsheet program drops that request when it saves.
        requests = (each.get("fullCalcOnLoad") for each in workbook.iterfind(".//{*}calcPr"))
        self.awaits_calculation = any(request in ("1", "true") for request in requests)

    def extent(self) -> tuple[int, int]:
        """The rows and columns from A1 to the last cell that holds something."""
        places = re.findall(CELL, self.xml)
        height = max((int(digits) for _, digits in places), default=0)
        return height, max(map(_column_number, {letters for letters, _ in places}), default=0)

    def uncalculated(self) -> Iterator[tuple[slice, slice]]:
        """The rows and columns that each formula without a value covers."""
        if b"<f" not in self.xml:
            return
        value = b"(?:%b|%b)" % (NO_VALUE, ZERO) if self.awaits_calculation else NO_VALUE
        for cell in re.finditer(CELL + FORMULA + value, self.xml):
            if b't="str"' in cell[0]:  # Its value is the empty text.
                continue
            spilled = b't="array"' in cell[0] and re.search(
                b'ref="%b:%b"' % (PLACE, PLACE), cell[0]
            )
            left, top, right, bottom = spilled.groups() if spilled else cell.groups() * 2
            yield (
                slice(int(top) - 1, int(bottom)),
                slice(_column_number(left) - 1, _column_number(right)),
            )


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((code - ord("@")) * 26**place for place, code in enumerate(letters.upper()[::-1]))
