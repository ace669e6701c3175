cdef inline bint needs_quantile_search(
    Family family, double p, LawParameters law, bint upper, bint as_log
) noexcept nogil
cdef double quantile_outside(
    Family family, double p, LawParameters law, bint upper, bint as_log
) noexcept nogil
@cython.locals(attempt=int)
cdef void find_quantiles(Family family, LawPoints asked, bint upper, bint as_log) noexcept nogil
cdef inline void _start_searches(
    Family family, QuantileSearches searches, LawPoints trials, LawPoints asked, bint upper,
    bint as_log,
) noexcept nogil
cdef inline double _rough_score(double log_tail) noexcept nogil
cdef inline void _choose_step(
    QuantileSearches searches, LawPoints trials, Py_ssize_t k
) noexcept nogil
@cython.locals(is_short=bint, is_slow=bint)
cdef inline bint _stays_open(
    QuantileSearches searches, Py_ssize_t k, double x, int attempt
) noexcept nogil
cdef inline void _keep_search(
    QuantileSearches searches, Py_ssize_t k, Py_ssize_t place
) noexcept nogil
cdef double _halve_bracket(double low, double high) noexcept nogil
