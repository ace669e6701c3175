cdef inline void open_search(
    QuantileSearches searches, Py_ssize_t k, double lowest, double highest, double close
) noexcept nogil
cdef inline void choose_newton_step(
    QuantileSearches searches, Py_ssize_t k, double miss, double slope
) noexcept nogil
@cython.locals(is_short=bint)
cdef inline bint search_stays_open(
    QuantileSearches searches, Py_ssize_t k, double x, int attempt
) noexcept nogil
cdef inline bint is_slow_search(QuantileSearches searches, Py_ssize_t k, int attempt) noexcept nogil
cdef inline void keep_search(
    QuantileSearches searches, Py_ssize_t k, Py_ssize_t place
) noexcept nogil
cdef double halve_bracket(double low, double high) noexcept nogil
