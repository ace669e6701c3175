"""A file or pipe, as bytes or as text, handed on as it arrives."""

import codecs
import io
import os
import re
import select
import time
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import webencodings

from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.options import ReadOptions

CHUNK_BYTES = 2**19
GATHER_SECONDS = 0.01  # How long a pipe may take to fill a chunk before a part is handed on.

_standard_input_taken = False


class Purpose(NamedTuple):
    """What the command expects the file to hold, which helps to decide how to read it."""

    table: bool = False  # Named columns, and not one block of numbers.
    square: bool = False
    streamed: bool = False  # Each row is answered as it arrives, without waiting for later ones.


class Lines(NamedTuple):
    """Whole lines, each ending in a line feed."""

    first: int  # The number of the first, counted from 1.
    text: str
    length: int  # How many there are.

    def joined(self, more: "Lines") -> "Lines":
        return Lines(self.first, self.text + more.text, self.length + more.length)

    def numbered(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text.split("\n")[:-1], self.first)

    def since(self, number: int) -> "Lines":
        skipped = min(number - self.first, self.length)
        return Lines(number, self.text.split("\n", skipped)[-1], self.length - skipped)


class Source:
    """An open input. It can be read once: as `chunks` of bytes, as a `file`, or as text."""

    def __init__(
        self, name: str, chunks: Iterator[bytes], options: ReadOptions, purpose: Purpose
    ) -> None:
        self.name, self.options, self.purpose = name, options, purpose
        self.path: str | None = None  # None for a pipe or a gzip file.
        self.size = 0  # In bytes, as far as it is known.
        self.head = b""  # Enough to hold a format's signature.
        while len(self.head) < 6 and b"\n" not in self.head and (more := next(chunks, b"")):
            self.head += more
        # The decoder waits for the three bytes of a byte-order mark, and would hold back "1\n".
        self.chunks = chain([self.head.rjust(3)], chunks)
        self._texts = self._decode()
        self._peeked = ""

    def file(self) -> io.BufferedReader:
        return io.BufferedReader(_ChunkFile(self.chunks), CHUNK_BYTES)

    def peek(self, pattern: str = "") -> str:
        """The opening text without its leading space, extended until it holds `pattern` or ends."""
        text = self._peeked.lstrip()
        while not (text and re.search(pattern, text)):
            # Doubling the text at each step keeps the total copying linear.
            pieces = max(len(self._peeked) // CHUNK_BYTES, 1)
            if not (more := "".join(islice(filter(None, self._texts), pieces))):
                break
            self._peeked += more
            text = self._peeked.lstrip()
            limits.check_bytes(self.name, "one line or value", len(self._peeked))
        return text

    def texts(self) -> Iterator[str]:
        """The text in pieces of any length, with every line end turned into a line feed."""
        return chain([self._peeked], self._texts)

    def text(self) -> str:
        self.peek(r"\A(?!)")  # Nothing matches this, so all is read.
        return self._peeked

    def lines(self) -> Iterator[Lines]:
        first, held, size, total = 1, [""], 0, 0
        for text in self.texts():
            total += len(text)
            self.size = max(self.size, total)
            if end := text.rfind("\n") + 1:
                block = "".join([*held, text[:end]])
                length = count_character(block, "\n")
                yield Lines(first, block, length)
                first, held, size = first + length, [], 0
            held.append(text[end:])
            size += len(text) - end
            limits.check_bytes(self.name, f"line {first}", size)
        if size:
            yield Lines(first, "".join([*held, "\n"]), 1)

    def _decode(self) -> Iterator[str]:
        name = self.options.encoding or "utf-8"
        remedy = "name its encoding with --encoding, such as cp1252 or utf-16le"
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        try:
            "a".encode(name)  # Refuses the codecs that are not text encodings, too.
            encoding = webencodings.Encoding(name, codecs.lookup(name))
            texts, _ = webencodings.iter_decode(self.chunks, encoding, errors="strict")
            start = next(texts, "")
            if "\0" in start[:1000].partition("\n")[0]:
                raise InputError(f"{self.name} is binary, or not {name} text; {remedy}")
            yield from map(newlines.decode, chain([start], texts))
            yield newlines.decode("", final=True)
        except UnicodeDecodeError as error:
            near = repr(error.object[max(error.start - 12, 0) : error.end + 12])[1:]
            raise InputError(f"{self.name} is not {name} text (near {near}); {remedy}") from None
        except (LookupError, UnicodeError):
            raise InputError(f"--encoding {name} is not known; try cp1252 or utf-16le") from None


class _ChunkFile(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._held = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        held = self._held or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(held))
        buffer[:size], self._held = held[:size], held[size:]
        return size


def open_source(path: str, options: ReadOptions, purpose: Purpose) -> Source:
    """A file, or standard input for `-`, unpacked if it is gzip."""
    global _standard_input_taken
    if path == "-" and _standard_input_taken:
        raise InputError("standard input can supply only one input; give the other as a file")
    _standard_input_taken |= path == "-"
    name, file = ("standard input", 0) if path == "-" else (path, path)
    source = Source(name, _read(file, name), options, purpose)
    if source.head.startswith(b"\x1f\x8b"):
        source = Source(name, _unpacked(source), options, purpose)
    elif file and os.path.isfile(file):  # noqa: PTH113 (pathlib is slow to import)
        source.path = path
    source.size = os.stat(file).st_size  # noqa: PTH116
    return source


def count_character(text: str, character: str) -> int:
    """The same as `text.count`. On a full chunk, NumPy is five times as fast."""
    if len(text) < CHUNK_BYTES // 2:
        return text.count(character)
    import numpy as np

    codes = np.frombuffer(text.encode(errors="replace"), np.uint8)
    return int(np.count_nonzero(codes == ord(character)))


def _unpacked(source: Source) -> Iterator[bytes]:
    import gzip
    import zlib

    try:
        with gzip.open(source.file()) as file:
            while chunk := file.read(CHUNK_BYTES):
                yield chunk
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{source.name} is a damaged gzip file: {error}") from None


def _read(file: str | int, name: str) -> Iterator[bytes]:
    try:
        with io.FileIO(file, closefd=file != 0) as stream:
            while chunk := _gather(stream):
                yield chunk
    except FileNotFoundError:
        raise InputError(f"{name}: the file does not exist") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def _gather(stream: io.FileIO) -> bytes:
    """One read, and whatever follows it at once: a pipe gives only 64 KB at a time."""
    pieces = [os.read(stream.fileno(), CHUNK_BYTES)]
    size = len(pieces[0])
    deadline = time.monotonic() + GATHER_SECONDS
    # Only POSIX can wait on a pipe, and a terminal reports its end only once.
    while pieces[-1] and size < CHUNK_BYTES and os.name == "posix" and not stream.isatty():
        wait = deadline - time.monotonic()
        if wait <= 0 or not select.select([stream], [], [], wait)[0]:
            break
        pieces.append(os.read(stream.fileno(), CHUNK_BYTES - size))
        size += len(pieces[-1])
    return b"".join(pieces)
