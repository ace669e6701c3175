cdef double DIGAMMA_SERIES[7]

@cython.locals(i=Py_ssize_t)
cpdef void to_log_chi_squares(Bits bits, double[::1] dfs)

@cython.locals(a=double, steps=int, recurrence=double, shifted=double, series=double, k=int)
cpdef double mean_log_chi_square(double df) noexcept nogil
