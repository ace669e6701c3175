@cython.locals(
    matrices=double[:, :, ::1], flat=double[::1], parts=index, draw=index, i=index, j=index,
    start=index,
)
cpdef bartlett(
    Bits diagonal_bits, Bits normal_bits, const double[::1] dfs, double least_pivot,
    index first_row, stack,
)

@cython.locals(
    recipe=double[::1], pivots=double[::1], first=index, count=index, lane=index, i=index,
    total=double,
)
cpdef log_determinants(Bits diagonal_bits, const double[::1] dfs, double[::1] out)

@cython.locals(
    recipe=double[::1], work=double[:, ::1], variates=double[::1], normals=index, first=index,
    count=index, needs_product=bint, identity="const double[:, ::1]", parts=index, row=index, lane=index,
)
cpdef draw_in_lanes(
    Bits diagonal_bits, Bits normal_bits, const double[::1] dfs, double least_pivot,
    const double[:, ::1] low, bint inverse, int form, double[:, :, ::1] out,
)

@cython.locals(recipe=double[::1], i=index)
cdef double[::1] _pivot_recipe(const double[::1] dfs)

@cython.locals(starts=index[16], taken=index, start=index, random=index, i=index, j=index, lane=index)
cdef void _place_normals(
    double[::1] variates, index each, index count, index dim, index rank, index parts,
    double[:, ::1] work,
) noexcept nogil

@cython.locals(i=index, lane=index, row=index)
cdef void _place_pivots(
    double[::1] variates, const double[::1] dfs, double least_pivot, index count, index parts,
    double[:, ::1] work,
) noexcept nogil
