"""NumPy's .npy, streamed."""

import math
import warnings
from collections.abc import Iterator

import numpy as np
from numpy.lib import format as npy

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.source import CHUNK_BYTES, Source
from variate_cli.input.text.numerals import Precision

MAX_HEADER_BYTES = 10_000  # NumPy's own limit, which it applies only after reading.


class NpyFile:
    def __init__(self, source: Source) -> None:
        self.name = source.name
        self._chunks = source.chunks
        self._held = b""
        self._most = MAX_HEADER_BYTES
        try:
            major, _ = npy.read_magic(self)
            read_header = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
            with warnings.catch_warnings(action="ignore"):
                self.shape, self._fortran_order, self._dtype = read_header(self)
        except Exception:  # The header is Python source, and fails in all the ways that it can.
            raise InputError(f"{self.name}: the header of this npy file is damaged") from None
        if self._dtype.kind not in "fiu":
            raise InputError(f"{self.name} holds {self._dtype} values, not real numbers")
        if min(self.shape, default=0) < 0 or 0 in self.shape[1:]:
            raise InputError(f"{self.name} is empty: its shape is {self.shape}")
        narrow = self._dtype.kind == "f" and self._dtype.itemsize < 8
        self.precision = Precision(np.finfo(self._dtype).precision + 1) if narrow else Precision()

    def read(self, size: int = 0, /) -> bytes:
        """Up to `size` bytes, as NumPy's header reader expects of a file."""
        pieces, have = [self._held], len(self._held)
        while have < min(size, self._most) and (chunk := next(self._chunks, b"")):
            pieces.append(chunk)
            have += len(chunk)
        data = b"".join(pieces)
        self._held = data[size:]
        return data[:size] if size <= self._most else b""

    def whole(self) -> Array:
        values = self._take(math.prod(self.shape))
        self._check_end()
        return values.reshape(self.shape, order="F" if self._fortran_order else "C")

    def blocks(self) -> Iterator[Array]:
        """The array, in runs along its first axis."""
        count, *item = self.shape
        size = math.prod(item)
        if self._fortran_order:
            limits.check_bytes(self.name, "an array in Fortran order", 8 * count * size)
            yield np.ascontiguousarray(self.whole())
            return
        while count:
            arrived = min(len(self._held), CHUNK_BYTES) // (size * self._dtype.itemsize)
            run = min(count, max(arrived, 1))
            yield self._take(run * size).reshape(run, *item)
            count -= run
        self._check_end()

    def _take(self, count: int) -> Array:
        self._most = count * self._dtype.itemsize
        data = self.read(self._most)
        if len(data) < self._most:
            raise InputError(f"{self.name} ends early: its header gives the shape {self.shape}")
        with np.errstate(all="ignore"):
            return np.frombuffer(data, self._dtype).astype(float)

    def _check_end(self) -> None:
        if self._held or any(self._chunks):
            raise InputError(f"{self.name} goes on after its array of shape {self.shape}")
