cpdef void tag_with_places(int64_t[::1] keys, int64_t last_bits)

@cython.locals(j=Py_ssize_t, moves=Py_ssize_t)
cpdef bint finish_sort(double[::1] ordered, int64_t[::1] order)

@cython.locals(kept=Py_ssize_t)
cpdef void drop_middle_draws(double[::1] ordered, int64_t[::1] order, Py_ssize_t n)

cpdef void tabulate_scores(double[::1] table)

@cython.locals(i=Py_ssize_t, first=Py_ssize_t, end=Py_ssize_t, inside=bint, score=double)
cpdef void assign_scores(
    const int64_t[::1] order, const uint8_t[::1] tied, const double[::1] table, double[::1] scores
)

@cython.locals(
    i=Py_ssize_t, low=Py_ssize_t, high=Py_ssize_t, first_low=Py_ssize_t, first_high=Py_ssize_t,
    from_low=Py_ssize_t, count=Py_ssize_t, half=Py_ssize_t, last_half=Py_ssize_t, place=int64_t,
    farthest=int64_t, halves_per_draw=double, squares=double, score=double,
)
cpdef double folded_rhat(
    const int64_t[::1] distances, const int64_t[::1] order, const double[::1] table, Py_ssize_t n,
    double[::1] sums,
)

cdef double _shared_score(const double[::1] table, Py_ssize_t first, Py_ssize_t end) noexcept nogil
cdef double _rank_score(double rank, Py_ssize_t size) noexcept nogil
