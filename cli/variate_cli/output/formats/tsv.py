"""TSV: the cells of CSV between tabs, with nothing quoted that need not be."""

import re

from variate_cli.output.formats.csv import Separator, writers
from variate_cli.output.sink import Chunk

QUOTED_CELL_OR_COMMA = re.compile(rb'(?<![^,\n])"((?:[^"]|"")*+)"|,')
NEEDS_QUOTES = re.compile(rb'[\t\r\n"]')


def from_csv(lines: Chunk) -> bytes:
    text = bytes(lines)
    if b'"' not in text:
        return text.replace(b",", b"\t")
    return QUOTED_CELL_OR_COMMA.sub(_respelled, text)


def _respelled(found: re.Match[bytes]) -> bytes:
    if found[0] == b",":
        return b"\t"
    return found[0] if NEEDS_QUOTES.search(found[1]) else found[1]


WRITERS = writers(Separator(b"\t", from_csv))
