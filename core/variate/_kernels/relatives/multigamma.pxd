cdef double DIGAMMA_SERIES[7]

@cython.locals(a=double)
cpdef double normaliser_term(double df, Py_ssize_t j) noexcept nogil
cpdef double log_ratio_term(double df, Py_ssize_t j) noexcept nogil
cdef double _log_share_left(double df, Py_ssize_t j) noexcept nogil
@cython.locals(steps=int, recurrence=double, shifted=double, series=double, k=int)
cdef double _digamma_less_log(double a) noexcept nogil
