cpdef double quantile(
    Family family, double p, pair shapes, double ncp, int side, bint as_log
) noexcept nogil
@cython.locals(attempt=int)
cdef double _solve(Family family, pair shapes, double ncp, int side, pair target) noexcept nogil
cdef pair _miss(Family family, double x, pair shapes, double ncp, int side, pair target) noexcept nogil
cdef double _move(Family family, double x, double step) noexcept nogil
cdef double _between(Family family, double low, double high) noexcept nogil
@cython.locals(near=sample, far=sample, shift=double)
cpdef double noncentrality(
    Family family, double x, pair shapes, double score
) noexcept nogil
cdef double _close_in(
    Family family, double x, pair shapes, double score, samples bracket
) noexcept nogil
cdef double _ncp_at(Family family, double shift) noexcept nogil
cdef double _score(Family family, double x, pair shapes, double ncp) noexcept nogil
