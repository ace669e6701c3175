cdef double _least_shape, _greatest_shape
cdef int _cdf, _sf, _pdf, _ppf, _isf, _ncp_of_cdf, _ncp_of_sf

cpdef double evaluate(
    Family family, int verb, double x, double first, double second, double last, bint as_log
) noexcept nogil
@cython.locals(i=Py_ssize_t)
cpdef void evaluate_all(
    Family family,
    int verb,
    const double[:] x,
    const double[:] first,
    const double[:] second,
    const double[:] last,
    bint as_log,
    double[::1] out,
)
