cdef inline bint needs_quantile_search(
    Family family, double p, LawParameters law, bint upper, bint as_log
) noexcept nogil
cdef double quantile_outside(
    Family family, double p, LawParameters law, bint upper, bint as_log
) noexcept nogil
@cython.locals(attempt=int)
cdef void find_quantiles(Family family, LawPoints asked, bint upper, bint as_log) noexcept nogil
cdef inline void _aim_searches(
    QuantileTargets targets, LawPoints asked, bint upper, bint as_log
) noexcept nogil
cdef inline void _start_searches(
    Family family, QuantileSearches searches, QuantileTargets targets, LawPoints trials,
    LawPoints asked,
) noexcept nogil
cdef inline double _rough_score(double log_tail) noexcept nogil
cdef inline void _choose_step(
    QuantileSearches searches, QuantileTargets targets, LawPoints trials, Py_ssize_t k
) noexcept nogil
cdef inline void _keep_target(
    QuantileTargets targets, Py_ssize_t k, Py_ssize_t place
) noexcept nogil
