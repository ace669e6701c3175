"""What calamine does not tell of an .ods sheet: its extent, and the cells that are merged."""

import zipfile
from xml.etree.ElementTree import Element, fromstring

CONTENT = "content.xml"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"

Area = tuple[tuple[int, int], tuple[int, int]]  # The row and column of two corners, from 0.


class OdsSheet:
    """A row or a cell may stand for any number of equal ones, so a small file can be vast."""

    def __init__(self, sheet: Element) -> None:
        self.merged_downwards: list[Area] = []
        top = height = width = 0
        for row in sheet.iter(f"{TABLE}table-row"):
            left, bottom = 0, top + int(row.get(f"{TABLE}number-rows-repeated", 1))
            for cell in row:
                if (span := int(cell.get(f"{TABLE}number-rows-spanned", 1))) > 1:
                    self.merged_downwards.append(((top, left), (top + span - 1, left)))
                left += int(cell.get(f"{TABLE}number-columns-repeated", 1))
                if cell.get(VALUE_TYPE):
                    height, width = bottom, max(width, left)
            top = bottom
        self.cells = height * width


def ods_sheets(archive: zipfile.ZipFile) -> dict[str, OdsSheet]:
    sheets = fromstring(archive.read(CONTENT)).iter(f"{TABLE}table")
    return {sheet.get(f"{TABLE}name", ""): OdsSheet(sheet) for sheet in sheets}
