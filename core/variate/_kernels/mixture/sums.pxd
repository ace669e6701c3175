ctypedef (double, double, double) sums_t
ctypedef (double, double, double, double) ratio_t

cdef enum:
    TABLE_SIZE = 24576
cdef double FAINTEST
cdef double RECIPROCALS[TABLE_SIZE]

@cython.locals(index=int)
cdef void _build_reciprocals() noexcept
cpdef sums_t mixture(
    double a, double b, pair x, pair y, pair mu, bint halves, int side
) noexcept nogil
cdef double _peak(double a, double b, double x, double mu) noexcept nogil
cdef double _widest_peak(double a, double b) noexcept nogil
cdef double _width(double a, double b, double peak) noexcept nogil
cdef pair _term(double a, double b, pair x, pair y, pair mu, pair j) noexcept nogil
cdef double _central_ratio(pair p, double b, pair x, pair y, int side, double rest) noexcept nogil
@cython.locals(reach=double)
cdef int _first_term(double a, double b, double peak, int side) noexcept nogil
@cython.locals(centre=double, reach=double)
cdef int _last_term(double a, double b, double mu, double peak, int side) noexcept nogil
@cython.locals(blocks=int, anchor_block=int, origin=double, ratio=ratio_t, falls_fast=bint)
cdef sums_t _sum_every_term(
    double a, double b, pair x, pair y, pair mu, double peak, bint halves, int side
) noexcept nogil
@cython.locals(index=int, block=int, i=int, w=double, so_far=double, tail=double, first_d=double)
cdef inline (double, double, double, double) _recur(
    double a, double mu, double start, double d, ratio_t ratio, int blocks, int anchor_block,
    int side,
) noexcept nogil
@cython.locals(downwards=int)
cdef sums_t _sum_with_stride(
    double a, double b, pair x, pair y, pair mu, double peak, int side
) noexcept nogil
