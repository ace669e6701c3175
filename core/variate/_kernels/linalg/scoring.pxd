@cython.locals(i=index)
cpdef to_normal_scores(double[::1] values)

@cython.locals(
    misses=index, i=index, cell=cython.longlong, width=cython.longlong, per_width=double, t=double
)
cpdef look_up_scores(
    const long long[::1] bits, const double[:, ::1] cubics, long long first, int shift,
    double[::1] out
)

@cython.locals(
    count=index, row=index, first=index, length=index, i=index, lane=index, bins=int[256],
    sums=double[16], squares=double[16], largest=double[16], place=double, score=double,
)
cpdef add_scores(const double[:, ::1] scores, double[:, ::1] totals)

@cython.locals(
    whole=index, i=index, j=index, first=index, lane=index, sums=double[16], total=double
)
cpdef products_of_rows(const double[:, ::1] rows, double[:, ::1] out)

@cython.locals(i=index, j=index, scores=index, second=double, gap=double)
cpdef find_closest(
    const long long[::1] order, const double[::1] leads, const float[:, ::1] others,
    const double[::1] spreads, double[:, ::1] found
)

cdef inline double _visible_gap(double one, double other, double spread) noexcept nogil
