"""NumPy's .npy, streamed: the shape is known before the first draw."""

from io import BytesIO

import numpy as np
from numpy.lib import format as npy

from variate._support.arrays import Array
from variate_cli.output.draws import Entries
from variate_cli.output.results import ArrayRows, MatrixReport, Sample
from variate_cli.output.sink import Sink


def write_array(result: ArrayRows | MatrixReport, sink: Sink) -> None:
    dtype = complex if np.iscomplexobj(result.array) else float
    sink.write(_header(result.array.shape, dtype, sink))
    for part in result.array:  # A part at a time, so that a strided array is never copied whole.
        sink.write(np.ascontiguousarray(part, dtype).data)


def write_sample(sample: Sample, sink: Sink) -> None:
    entries = Entries(sample)
    shape = entries.written.shape if sample.triangle else sample.draws.shape
    header = _header((sample.draws.count, *shape), sample.draws.dtype, sink)

    def encode(block: Array) -> memoryview:
        kept = entries.select(block, entries.written) if sample.triangle else block
        return np.ascontiguousarray(kept).data

    sink.stream(entries.blocks, encode, sample.draws.count, head=header)


def _header(shape: tuple[int, ...], dtype: type, sink: Sink) -> bytes:
    """The npy header. `numpy.save` cannot be used, as it asks even a pipe for its position."""
    sink.check_binary("npy")
    header = BytesIO()
    descriptor = npy.dtype_to_descr(np.dtype(dtype))
    npy.write_array_header_1_0(
        header, {"descr": descriptor, "fortran_order": False, "shape": shape}
    )
    return header.getvalue()


WRITERS = {ArrayRows: write_array, MatrixReport: write_array, Sample: write_sample}
