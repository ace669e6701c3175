@cython.locals(j=Py_ssize_t, moves=Py_ssize_t)
cpdef bint finish_sort(double[::1] ordered, int64_t[::1] order)

@cython.locals(i=Py_ssize_t, low=Py_ssize_t, high=Py_ssize_t, from_low=Py_ssize_t)
cpdef void fold(
    const double[::1] ordered, const int64_t[::1] order, double median,
    double[::1] distances, int64_t[::1] distance_order,
)

cpdef void tabulate_scores(double[::1] table)

@cython.locals(i=Py_ssize_t, first=Py_ssize_t, end=Py_ssize_t)
cpdef void assign_scores(
    const double[::1] ordered, const int64_t[::1] order, const double[::1] table,
    double[::1] scores,
)

cdef double _rank_score(double rank, Py_ssize_t size) noexcept nogil
