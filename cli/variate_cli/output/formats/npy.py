"""NumPy's .npy, streamed: the shape is known before the first draw."""

from io import BytesIO

import numpy as np
from numpy.lib import format as npy

from variate._support.arrays import Array
from variate.errors import InputError
from variate_cli.output.draws import Entries
from variate_cli.output.results import Sample
from variate_cli.output.sink import Sink


def write_sample(sample: Sample, sink: Sink) -> None:
    if sink.is_terminal:
        raise InputError("npy is binary; send it to a file with -o, or into a pipe")
    entries = Entries(sample)
    shape = entries.written.shape if sample.triangle else sample.draws.shape
    descriptor = npy.dtype_to_descr(np.dtype(float))
    header = BytesIO()
    npy.write_array_header_1_0(
        header, {"descr": descriptor, "fortran_order": False, "shape": (sample.draws.count, *shape)}
    )

    def encode(block: Array) -> memoryview:
        kept = entries.select(block, entries.written) if sample.triangle else block
        return np.ascontiguousarray(kept).data

    sink.stream(entries.blocks, encode, sample.draws.count, head=header.getvalue())


WRITERS = {Sample: write_sample}
