@cython.locals(
    work=double[::1], stretch=double[32], total=double[32], divisor=double,
    first=index, i=index, lane=index,
)
cpdef draw_rows(
    Bits bits, double df, const double[:, ::1] low, const double[::1] centre, double[:, ::1] out
)

@cython.locals(
    work=double[::1], squares=double[32], total=double[32], shift=double, weight=double, z=double,
    first=index, filled=index, i=index, lane=index,
)
cpdef whiten_rows(
    const double[:, ::1] low, const double[::1] centre, const double[:, ::1] table,
    double[:, ::1] out, double[::1] distances,
)

@cython.locals(k=index, lane=index)
cdef inline void _add_weighted(
    const double[:, ::1] low, index i, index count, double[::1] work, double *total
) noexcept nogil

@cython.locals(room=double[::1], start=index)
cdef double[::1] _work_for(
    const double[:, ::1] low, const double[::1] centre, const double[:, ::1] table
)

@cython.locals(count=index, i=index, lane=index)
cdef void _store_rows(double[::1] work, double[:, ::1] table, index first) noexcept nogil
