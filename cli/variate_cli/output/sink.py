"""An open destination, as the formats see it."""

from collections.abc import Callable, Iterator, Sized
from typing import BinaryIO, TypeVar

from variate.errors import InputError
from variate_cli.output.console import progress
from variate_cli.output.text import printable_lines

Block = TypeVar("Block", bound=Sized)
Chunk = bytes | memoryview
Encoded = tuple[int, Chunk, Chunk]  # A block's row count, the separator before it, and its text.

GZIP_LEVEL = 1  # Digits hardly shrink further at higher levels, which take five times as long.


class Sink:
    def __init__(self, file: BinaryIO, digits: int | None, gzip: bool = False) -> None:
        self.file = file
        self.digits = digits
        self.gzip = gzip
        self.is_terminal = file.isatty()

    def check_binary(self, name: str) -> None:
        if self.is_terminal:
            raise InputError(f"{name} is binary; send it to a file with -o, or into a pipe")

    def write(self, data: Chunk) -> None:
        self.file.write(self._final(data))

    def stream(
        self,
        blocks: Callable[[Callable[[Block], Encoded]], Iterator[Encoded]],
        encode: Callable[[Block], Chunk],
        total: int | None,
        *,
        head: bytes = b"",
        tail: bytes = b"",
        skip: int = 0,
    ) -> None:
        """Write `head`, the encoded blocks, and `tail`.

        The first `skip` bytes of each block are a separator, which the first block goes without.
        Nothing is written until the first block exists, so an early error leaves no fragment.
        """

        def encoded(block: Block) -> Encoded:
            chunk = encode(block)
            if not skip:
                return len(block), b"", self._final(chunk)
            return len(block), chunk[:skip], self._final(memoryview(chunk)[skip:])

        started = False
        with progress("rows", total, shown=not self.is_terminal) as advance:
            for count, joint, chunk in blocks(encoded):
                if count:
                    if lead := joint if started else head:
                        self.write(lead)
                    self.file.write(chunk)
                    self.file.flush()  # Whoever reads a pipe gets each answer as it is known.
                    started = True
                    advance(count)
        self.write(tail if started else head + tail)

    def _final(self, data: Chunk) -> Chunk:
        """The bytes to write: compressed for gzip, or with control characters made safe to show."""
        if self.gzip:
            import gzip

            # A gzip file is a series of members (RFC 1952), so each thread can pack its own.
            return gzip.compress(data, GZIP_LEVEL, mtime=0)
        return printable_lines(str(data, "utf-8")).encode() if self.is_terminal else data
