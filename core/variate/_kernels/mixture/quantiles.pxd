cdef inline bint needs_quantile_search(
    Family family, double p, LawParameters law, bint upper, bint as_log
) noexcept nogil
cdef double quantile_outside(
    Family family, double p, LawParameters law, bint upper, bint as_log
) noexcept nogil
@cython.locals(attempt=int)
cdef void find_quantiles(Family family, Points asked, bint upper, bint as_log) noexcept nogil
cdef void _start_search(
    Family family, QuantileSearches searches, Py_ssize_t i, double p, bint upper, bint as_log
) noexcept nogil
cdef Trial _judge_trial(Points trials, Py_ssize_t k, double upper, Pair target) noexcept nogil
@cython.locals(is_short=bint)
cdef bint _improve_quantile(
    Family family, QuantileSearches searches, Points asked, Py_ssize_t i, Trial trial, int attempt
) noexcept nogil
cdef double _halley_step(Trial trial, Trial last, double last_step) noexcept nogil
cdef double _halve_bracket(double low, double high) noexcept nogil
