@cython.locals(
    roots=double[:, ::1], scale=double[:, ::1], first=index, i=index, j=index, lane=index
)
cpdef bartlett_factors(
    const double[:, :, ::1] stack, const double[:, ::1] low, bint inverse, double[:, :, ::1] out
)

@cython.locals(root=double[:, ::1], draw=index, rank=index, i=index, j=index)
cdef _factors_one_by_one(
    const double[:, :, ::1] stack, const double[:, ::1] low, bint inverse, double[:, :, ::1] out
)

cdef double _averaged(const double[:, :, ::1] stack, index draw, index i, index j) noexcept nogil

@cython.locals(draw=index, i=index, j=index, lane=index)
cdef void _load_averaged(
    const double[:, :, ::1] stack, index first, double[:, ::1] work
) noexcept nogil

@cython.locals(i=index, j=index, k=index, lane=index, rest=double[16])
cdef void _solve_lanes(index dim, double[:, ::1] left, double[:, ::1] work) noexcept nogil

@cython.locals(j=index, lane=index)
cdef void _zero_failed_pivots(index dim, double[:, ::1] work) noexcept nogil

@cython.locals(draw=index, i=index, j=index, usable=bint, total=double, logs=double, squares=double)
cpdef deviances(
    const double[:, :, ::1] factors, double df, double[::1] deviance, double[::1] log_ratio
)
