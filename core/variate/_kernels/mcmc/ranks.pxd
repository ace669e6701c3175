@cython.locals(origin=double)
cpdef tag_with_places(const double[:, ::1] values, uint64_t last_bits, double[:, ::1] keys)

@cython.locals(j=Py_ssize_t, moves=Py_ssize_t, place=int64_t)
cpdef bint finish_sort(
    const double[:, ::1] values, int64_t last_bits, int64_t[:, ::1] order, double[:, ::1] ordered
)

@cython.locals(kept=Py_ssize_t)
cpdef drop_middle_draws(double[:, ::1] ordered, int64_t[:, ::1] order, Py_ssize_t n)

cpdef tabulate_scores(double[::1] table, Py_ssize_t size)

@cython.locals(
    i=Py_ssize_t, first=Py_ssize_t, end=Py_ssize_t, size=Py_ssize_t, last=Py_ssize_t, score=double
)
cpdef assign_scores(
    const int64_t[:, ::1] order, const uint8_t[:, ::1] tied, const double[::1] table,
    double[:, ::1] scores,
)

@cython.locals(length=Py_ssize_t, squares=double)
cpdef fold_rhats(
    const int64_t[:, ::1] distances, const int64_t[:, ::1] order, const double[::1] table,
    Py_ssize_t n, double[::1] sums, double[::1] rhats,
)

@cython.locals(
    i=Py_ssize_t, size=Py_ssize_t, low=Py_ssize_t, high=Py_ssize_t, first=Py_ssize_t,
    last=Py_ssize_t, from_low=Py_ssize_t, below=int64_t, above=int64_t, farthest=int64_t,
    squares=double, score=double,
)
cdef double _add_folded_scores(
    const int64_t[::1] distances, const int64_t[::1] order, const double[::1] table, Py_ssize_t n,
    double[::1] sums,
) noexcept nogil

@cython.locals(half=Py_ssize_t)
cdef inline void _add_to_half(
    double[::1] sums, int64_t place, Py_ssize_t n, double score
) noexcept nogil

@cython.locals(score=double)
cdef inline double _shared_score(
    const double[::1] table, Py_ssize_t size, Py_ssize_t first, Py_ssize_t end
) noexcept nogil

cdef double _rank_score(double rank, Py_ssize_t size) noexcept nogil
