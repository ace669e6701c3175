cdef inline void set_mixture(
    Mixtures mixtures, Py_ssize_t i, double a, double b, Pair mu, double upper
) noexcept nogil
cdef inline void set_odds(Mixtures mixtures, Py_ssize_t i, Pair top, double bottom) noexcept nogil
cdef inline void set_argument(Mixtures mixtures, Py_ssize_t i, Pair x, Pair y) noexcept nogil
cdef inline Sums sums_at(SumColumns columns, Py_ssize_t i) noexcept nogil
cdef inline void store_sums(SumColumns columns, Py_ssize_t i, Sums sums) noexcept nogil
