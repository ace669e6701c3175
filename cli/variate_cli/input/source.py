"""A file or pipe, as bytes or as text, handed on as it arrives."""

import codecs
import io
import os
import re
import select
import time
import weakref
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, NamedTuple

import webencodings

from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits, opened
from variate_cli.input.numerals import Notation
from variate_cli.input.options import Purpose, ReadOptions

CHUNK_BYTES = 2**19
GATHER_SECONDS = 0.01  # How long a pipe may take to fill a chunk before a part is handed on.


class EmptyInput(InputError):
    """The file holds no data at all. To a gate, that is a failed check and not a faulty file."""


class Heading(NamedTuple):
    """What is known of a file as a whole. Each step of the reading adds to it."""

    name: str
    options: ReadOptions  # The user's, and what the format itself has settled.
    purpose: Purpose
    unit: str = "row"  # What a message calls a row: a line, row, record or draw.
    notation: Notation = Notation()
    delimiter: str = ""  # A space stands for any run of spaces and tabs.
    columns: Sequence[str] = ()
    keyed: bool = True  # There is no header to find: any `columns` come from the format itself.
    shape: tuple[int, ...] = ()  # The whole array's shape, where the format states it.
    digits: tuple[int, float] | None = None  # The significant digits and places that were stored.
    header_line: int = 0  # The number of the line whose cells were taken for the names.
    header_cells: int = 0  # How many cells that line has, with any blank ones at its end.
    index_columns: tuple[int, ...] = ()  # The columns that the format says are labels of the rows.

    @property
    def spaced(self) -> bool:
        return self.delimiter == " "

    @property
    def codes(self) -> list[str]:
        """What --na adds to the spellings of a missing value in every column."""
        return [code for column, code in self._stated_codes() if not column]

    def codes_of(self, column: int) -> list[str]:
        """Those `codes`, and the ones that --na gives as COLUMN=CODE for this column."""
        stated = self._stated_codes()
        own = folded(self.columns[column]) if stated and self.columns else ""
        return [code for name, code in stated if folded(name) in ("", own)]

    def check_coded_columns(self) -> None:
        known = set(map(folded, self.columns)) if self.options.na else set()
        for name, code in self._stated_codes():
            if name and folded(name) not in known:
                only = f"only {listed(self.columns)}"
                raise InputError(f"{self.name} has no column {name} for --na {name}={code}, {only}")

    def _stated_codes(self) -> list[tuple[str, str]]:
        """Each code of --na, after the name of its column or else ""."""
        items = (item.rpartition("=") for item in (self.options.na or "").split(","))
        return [(name.strip(), code.strip()) for name, _, code in items if code.strip()]

    def place(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"


class Lines(NamedTuple):
    """Whole lines, each ending in a line feed."""

    first: int  # The number of the first, counted from 1.
    text: str
    length: int  # How many there are.
    file_size: int = 0  # In bytes, as far as it is known.

    def joined(self, more: "Lines") -> "Lines":
        return Lines(self.first, self.text + more.text, self.length + more.length, more.file_size)

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text.split("\n")[:-1], self.first)

    def since(self, number: int) -> "Lines":
        skipped = min(number - self.first, self.length)
        text = self.text.split("\n", skipped)[-1]
        return Lines(number, text, self.length - skipped, self.file_size)


class Source:
    """An open input, unpacked if it is gzip. It is read once: from its `file`, or as text."""

    def __init__(self, heading: Heading, raw: Any, path: str | None = None) -> None:
        self.heading, self.name = heading, heading.name
        self.path = path  # None unless the bytes can be read again from there.
        self.size = os.fstat(raw.fileno()).st_size if isinstance(raw, io.FileIO) else 0
        self.file = io.BufferedReader(raw, CHUNK_BYTES)
        weakref.finalize(self, self.file.close)
        self.head = self.file.peek()
        if self.head.startswith(b"\x1f\x8b"):
            import gzip

            self.file = io.BufferedReader(gzip.GzipFile(fileobj=self.file), CHUNK_BYTES)
            self.head, self.path = self.file.peek(), None
        self._texts, self._peeked = self._decode(), ""

    def whole(self, what: str) -> bytes:
        """All the bytes. A message calls them `what`."""
        data = self.file.read(limits.HELD_BYTES + 1)
        limits.check(self.name, what, len(data), limits.HELD_BYTES)
        return data

    def peek(self, pattern: str = "") -> str:
        """The opening text without its leading space, extended until it holds `pattern` or ends."""
        while not ((text := self._peeked.lstrip()) and re.search(pattern, text)):
            # Doubling the text at each step keeps the total copying linear.
            pieces = max(len(self._peeked) // CHUNK_BYTES, 1)
            if not (more := "".join(islice(filter(None, self._texts), pieces))):
                break
            self._peeked += more
            limits.check(self.name, "bytes in one value", len(self._peeked), limits.HELD_BYTES)
        return text

    def texts(self) -> Iterator[str]:
        """The text in pieces of any length, with every line end turned into a line feed."""
        return chain([self._peeked], self._texts)

    def text(self) -> str:
        self.peek(r"\A(?!)")  # Nothing matches this, so all is read.
        return self._peeked

    def lines(self) -> Iterator[Lines]:
        first, held, total = 1, [""], 0
        for text in self.texts():
            total += len(text)
            size = sum(map(len, held)) + (text.index("\n") if "\n" in text else len(text))
            limits.check(f"{self.name}, line {first}", "bytes", size, limits.HELD_BYTES)
            if end := text.rfind("\n") + 1:
                block = "".join([*held, text[:end]])
                length = count_character(block, "\n")
                yield Lines(first, block, length, max(self.size, total))
                first, held = first + length, []
            held.append(text[end:])
        if any(held):
            yield Lines(first, "".join([*held, "\n"]), 1)

    def _decode(self) -> Iterator[str]:
        name = self.heading.options.encoding or "utf-8"
        remedy = "name its encoding with --encoding, such as cp1252 or utf-16le"
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        chunks = iter(self.file.read1, b"")
        try:
            "a".encode(name)  # Refuses the codecs that are not text encodings, too.
            codec = codecs.lookup(name)
            with reading(self.name):
                if codec.name.startswith("utf-32"):  # webencodings takes its mark for UTF-16's.
                    texts = codecs.iterdecode(chunks, name)
                else:
                    # It waits for the three bytes of a byte-order mark, and would hold back "1\n".
                    first = self.file.read(len(self.head)).rjust(3)
                    encoding = webencodings.Encoding(name, codec)
                    texts, _ = webencodings.iter_decode(chain([first], chunks), encoding, "strict")
                start = next(texts, "")
                if "\0" in start[:1000].partition("\n")[0]:
                    raise InputError(f"{self.name} is binary, or not {name} text; {remedy}")
                yield from map(newlines.decode, chain([start.removeprefix("\ufeff")], texts))
            yield newlines.decode("", final=True)
        except UnicodeDecodeError as error:
            near = repr(error.object[max(error.start - 12, 0) : error.end + 12])[1:]
            raise InputError(f"{self.name} is not {name} text (near {near}); {remedy}") from None
        except (LookupError, UnicodeError):
            raise InputError(f"--encoding {name} is not known; try cp1252 or utf-16le") from None


class _Gathering(io.FileIO):
    """Each read takes whatever follows it at once, since a pipe gives only 64 KB at a time."""

    def readinto(self, buffer: Any) -> int:
        # A non-blocking pipe gives None while it is empty, which is not its end.
        while (count := super().readinto(buffer)) is None:
            select.select([self], [], [])
        # Only POSIX can wait on a pipe, and a terminal reports its end only once.
        can_gather = os.name == "posix" and not self.isatty()
        size, deadline = count, time.monotonic() + GATHER_SECONDS
        while can_gather and count and size < len(buffer):
            is_ready = select.select([self], [], [], max(deadline - time.monotonic(), 0))[0]
            count = (super().readinto(buffer[size:]) or 0) if is_ready else 0
            size += count
        return size


def open_source(path: str, options: ReadOptions, purpose: Purpose) -> Source:
    """A file, or standard input for `-`."""
    opened.record(path)
    return open_recorded(path, options, purpose)


def open_recorded(path: str, options: ReadOptions, purpose: Purpose) -> Source:
    """As `open_source`, for a path that `opened` knows already. It waits for the first bytes."""
    name, file = ("standard input", 0) if path == "-" else (path, path)
    with reading(name):
        raw = _Gathering(file, closefd=file != 0)
        return Source(
            Heading(name, options, purpose), raw, path if file and raw.seekable() else None
        )


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name}: the file does not exist") from None
    except (OSError, EOFError, zlib.error) as error:  # Only gzip's errors lack a `strerror`.
        reason = getattr(error, "strerror", None) or f"it is a damaged gzip file ({error})"
        raise InputError(f"cannot read {name}: {reason}") from None


def count_character(text: str, character: str) -> int:
    """The same as `text.count`. On a full chunk, NumPy is five times as fast."""
    if len(text) < CHUNK_BYTES // 2:
        return text.count(character)
    import numpy as np

    codes = np.frombuffer(text.encode(errors="replace"), np.uint8)
    return int(np.count_nonzero(codes == ord(character)))
