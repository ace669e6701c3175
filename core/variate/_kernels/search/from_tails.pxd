cpdef double log_of_complement(double log_p) noexcept nogil
cpdef double score_of_tail(bint upper, double log_tail) noexcept nogil
cpdef probabilities_from_tails(const double[:] uppers, double[:] values, bint upper, bint as_log)
@cython.locals(
    line=Line, attempt=int, k=Py_ssize_t, row=Py_ssize_t, count=Py_ssize_t, x=double,
    upper=bint, log_tail=double, log_density=double,
)
cpdef list quantiles_from_tails(object tails, list lines, list scores, list guesses)
cdef double _slope_of_score(double score, double log_tail, double log_density) noexcept nogil
@cython.locals(is_bracketed=bint)
cdef void _pace_search(QuantileSearches searches, Py_ssize_t k, Line line, int attempt) noexcept
