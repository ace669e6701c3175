"""Interleave pieces of text: a record's fixed parts and its formatted numbers."""

from variate._support.arrays import Bytes, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

OVERRUN = 32  # How far past a piece's end `splice` may read and write.


def splice(
    source: Bytes,
    literal_edges: Indices,
    number_edges: Indices,
    columns: Indices,
    firsts: Indices,
    strides: Indices,
    count: int,
    out: Bytes,
) -> int:
    """Write `count` records to `out`, and return the bytes used.

    Piece k of either kind lies strictly between its edges k and k + 1 in `source`. A record is
    literal 0, a number, literal 1, and so on; slot s of record r shows the number
    firsts[columns[s]] + r * strides[columns[s]].
    """
    used = 0
    slots: int = columns.shape[0]
    with cython.nogil:
        for record in range(count):
            for slot in range(slots):
                used = _copy(source, literal_edges[slot] + 1, literal_edges[slot + 1], out, used)
                number = firsts[columns[slot]] + record * strides[columns[slot]]
                used = _copy(source, number_edges[number] + 1, number_edges[number + 1], out, used)
            used = _copy(source, literal_edges[slots] + 1, literal_edges[slots + 1], out, used)
    return used


def _copy(source: Bytes, start: int, stop: int, out: Bytes, used: int) -> int:
    if stop - start == 1:
        out[used] = source[start]
        return used + 1
    # Runs of a fixed length become vector moves, with no branch on a number's length.
    done = 0
    while done < stop - start:
        for byte in range(32):
            out[used + done + byte] = source[start + done + byte]
        done += 32
    return used + stop - start
