cdef class ChiSquareSum(Cumulants):
    cdef const double[::1] weights, dfs, ncps
    cdef double[::1] tilted
    cdef double sd, y, c
    cdef void aim(self, double x) noexcept nogil
    @cython.locals(j=Py_ssize_t)
    cdef void tilt(self, double c) noexcept nogil
    @cython.locals(j=Py_ssize_t, total=Pair)
    cdef Pair peak(self) noexcept nogil
    @cython.locals(j=Py_ssize_t, total=cython.doublecomplex)
    cdef double complex rise(self, double complex u) noexcept nogil

cdef class RSquaredMargin(Cumulants):
    cdef double total_df, model_df, error_df, x
    cdef Pair theta, odds, model_rest, signal_rest, error_rest
    cdef void aim(self, double x) noexcept nogil
    @cython.locals(twice=Pair)
    cdef void tilt(self, double c) noexcept nogil
    @cython.locals(total=Pair)
    cdef Pair peak(self) noexcept nogil
    @cython.locals(total=cython.doublecomplex)
    cdef double complex rise(self, double complex u) noexcept nogil
    cdef double complex density_weight(self, double complex u) noexcept nogil

cdef Pair _one_less_twice(double weight, double c) noexcept nogil
