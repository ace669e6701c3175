"""NumPy's .npy, in runs along its first axis."""

import math
import warnings
from collections.abc import Iterator

import numpy as np
from numpy.lib import format as npy

from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.frame import Frame, TypedFrame
from variate_cli.input.source import Source


def read(source: Source) -> Iterator[Frame]:
    """The first frame is empty, so that a shape can be refused before anything is read."""
    name, file = source.name, source.file
    try:
        major, _ = npy.read_magic(file)
        read_header = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):
            shape, by_columns, dtype = read_header(file)
    except Exception:  # The header is Python source, and fails in all the ways that it can.
        raise InputError(f"{name}: the header of this npy file is damaged") from None
    if dtype.kind not in ("fiu" if source.heading.purpose.table else "fiuc"):
        raise InputError(f"{name} holds {dtype} values, not real numbers")
    if min(shape, default=0) < 0 or 0 in shape[1:]:
        raise InputError(f"{name} is empty: its shape is {shape}")
    count, *item = shape if len(shape) > 1 else (math.prod(shape), 1)
    size = math.prod(item)
    held = size * max(count, 1) if by_columns else size
    limits.check(name, "values to read at once", held, limits.DIMENSION**2)
    is_short_float = dtype.kind in "fc" and np.finfo(dtype).bits < 64
    digits = np.finfo(dtype).precision + 1 if is_short_float else 17
    kind = complex if dtype.kind == "c" else float
    unit, done = "row" if len(item) == 1 else "draw", 0
    heading = source.heading._replace(unit=unit, shape=shape, digits=(digits, math.inf))
    yield TypedFrame(heading, np.empty((0, *item), kind))
    while done < count:
        arrived = len(file.peek()) // (size * dtype.itemsize)
        run = count if by_columns else min(count - done, max(arrived, 1))
        if len(data := file.read(run * size * dtype.itemsize)) < run * size * dtype.itemsize:
            raise InputError(f"{name} ends early: its header gives the shape {shape}")
        values = np.frombuffer(data, dtype).reshape((run, *item), order="F" if by_columns else "C")
        with np.errstate(all="ignore"):
            values = values.astype(kind, order="C")
        yield TypedFrame(heading, values, done + 1)
        done += run
    if file.read(1):
        raise InputError(f"{name} goes on after its array of shape {shape}")
