"""A stack with room for the chunks of a sum, which take up to 300 kB of it.

A thread may have less: musl gives it 128 kB. So on Linux the compiled function, which is in the
.pxd, moves a call that would not fit to a thread of its own. Uncompiled chunks are on the heap.
"""

from collections.abc import Callable

from variate._kernels.mixture.family import Family, LawPoints

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

if not cython.compiled:

    def call_with_room(
        work: Callable[[Family, int, LawPoints, bool], None],
        family: Family,
        verb: int,
        points: LawPoints,
        as_log: bool,
    ) -> bool:
        """Whether the work was done, which it is unless a thread was needed and refused."""
        work(family, verb, points, as_log)
        return True
