"""Standard output and error, made to write every byte or to raise an error."""

import io
from typing import Any, TextIO


class _WholeFile(io.FileIO):
    """The system may take only part of a write, or none of it if a non-blocking pipe is full."""

    def write(self, data: Any) -> int:
        view = memoryview(data)
        rest = view.cast("B") if view.nbytes else b""
        while rest:
            written = super().write(rest)
            if written is None:
                import select

                select.select([], [self], [])
            else:
                rest = rest[written:]
        return view.nbytes


def whole_writes(stream: TextIO) -> TextIO:
    """The stream without a buffer, so that nothing is left to be lost when the process ends."""
    if isinstance(stream.buffer, io.BufferedWriter) and type(stream.buffer.raw) is not io.FileIO:
        return stream  # A Windows console, which takes text through its own interface.
    file = _WholeFile(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(file, stream.encoding, stream.errors, write_through=True)
