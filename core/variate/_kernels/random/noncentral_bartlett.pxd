@cython.locals(rest=double, logarithm=double, shifted=double, square=double)
cdef (double, double) _noncentral_chi(Bits bits, double df, double ncp) noexcept nogil

@cython.locals(
    i=Py_ssize_t, j=Py_ssize_t, length=double, cosine=double, sine=double, entry=double,
    log_pivot=double,
)
cdef double _add_variable(
    Bits bits, double df, Py_ssize_t fixed, Py_ssize_t last, double mean, double[:, ::1] upper,
    double[::1] extra,
) noexcept nogil

@cython.locals(
    size=Py_ssize_t, upper=double[:, ::1], extra=double[::1], draw=Py_ssize_t, last=Py_ssize_t,
    i=Py_ssize_t, j=Py_ssize_t,
)
cpdef void noncentral_rows(
    Bits bits, double df, Py_ssize_t fixed, const double[::1] means, double[:, :, ::1] out,
    double[::1] log_determinants,
)
