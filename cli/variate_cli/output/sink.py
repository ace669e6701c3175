"""An open destination, as the formats see it."""

from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, TypeVar

from variate._support.arrays import Array
from variate._support.progress import tracked
from variate.errors import InputError
from variate_cli.output.progress_bar import BAR
from variate_cli.output.text import printable_lines

if TYPE_CHECKING:
    from variate._random.streams import Draws

Block = TypeVar("Block", bound=Sized)
Chunk = bytes | memoryview

GZIP_LEVEL = 1  # Digits hardly shrink further at higher levels, which take five times as long.


class Encoded(NamedTuple):
    """A block of rows, ready to be written."""

    rows: int
    separator: Chunk  # What stands between it and the block before.
    data: Chunk


class Sink:
    def __init__(
        self, file: BinaryIO, digits: int | None, gzip: bool = False, bare: bool = False
    ) -> None:
        self.file = file
        self.digits = digits
        self.gzip = gzip
        self.bare = bare
        self.is_terminal = file.isatty()

    def check_binary(self, name: str) -> None:
        if self.is_terminal:
            raise InputError(f"{name} is binary; send it to a file with -o, or into a pipe")

    def write(self, data: Chunk) -> None:
        self.write_as_it_is(self._final(data))

    def write_as_it_is(self, data: Chunk) -> None:
        if self.is_terminal:
            BAR.close()
        self.file.write(data)
        self.file.flush()  # Whoever reads a pipe gets each answer as it is known.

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
        with tracked("rows", total) as advance:
            encoded = blocks(lambda block: self._encoded(len(block), encode(block), skip))
            started = self._write_blocks(encoded, head, advance)
        self.write(tail if started else head + tail)

    def stream_draws(
        self,
        draws: "Draws",
        threads: int | None,
        encode: Callable[[Array], Chunk],
        *,
        head: bytes = b"",
        tail: bytes = b"",
        skip: int = 0,
    ) -> None:
        """As `stream`, for draws as text. A long stream is printed by several processes."""
        from variate_cli.output import relay

        workers = 1 if self.is_terminal else relay.worthwhile_workers(draws, threads)
        if workers == 1:
            self.stream(
                lambda convert: draws.map(convert, threads),
                encode,
                draws.count,
                head=head,
                tail=tail,
                skip=skip,
            )
            return

        def make(index: int) -> Encoded:
            block = draws.block(index)
            return self._encoded(len(block), encode(block), skip)

        def write(index: int, block: Encoded) -> None:
            # This process cannot see the others' blocks, but they are as long as its own.
            self._write_block(block, block.separator if index else head)
            advance(min(workers * block.rows, draws.count - index * block.rows))

        with tracked("rows", draws.count) as advance:
            relay.in_turn(make, write, draws.block_count, workers)
        self.write(tail)

    def _encoded(self, rows: int, chunk: Chunk, skip: int) -> Encoded:
        if not skip:
            return Encoded(rows, b"", self._final(chunk))
        return Encoded(rows, chunk[:skip], self._final(memoryview(chunk)[skip:]))

    def _write_blocks(
        self, blocks: Iterable[Encoded], head: bytes, advance: Callable[[float], None]
    ) -> bool:
        """Whether there was a row to write."""
        started = False
        for block in blocks:
            if block.rows:
                self._write_block(block, block.separator if started else head)
                started = True
                advance(block.rows)
        return started

    def _write_block(self, block: Encoded, lead: Chunk) -> None:
        if lead:
            self.write(lead)
        self.write_as_it_is(block.data)

    def _final(self, data: Chunk) -> Chunk:
        """The bytes to write: compressed for gzip, or with control characters made safe to show."""
        if self.gzip:
            import gzip

            # A gzip file is a series of members (RFC 1952), so each thread can pack its own.
            return gzip.compress(data, GZIP_LEVEL, mtime=0)
        if self.is_terminal:
            columns = str(data, "utf-8").split("\t")  # A tab does no harm, and TSV needs it.
            return "\t".join(map(printable_lines, columns)).encode()
        return data
