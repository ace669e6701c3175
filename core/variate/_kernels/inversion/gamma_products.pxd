cdef class WilksLog(Cumulants):
    cdef Py_ssize_t dim
    cdef bint takes_log
    cdef double b, first_a, c, remainders
    cdef Pair y
    cdef void aim(self, double x) noexcept nogil
    @cython.locals(i=Py_ssize_t)
    cdef void tilt(self, double c) noexcept nogil
    @cython.locals(i=Py_ssize_t, total=Pair)
    cdef Pair peak(self) noexcept nogil
    @cython.locals(i=Py_ssize_t, total=cython.doublecomplex, term=cython.doublecomplex)
    cdef double complex rise(self, double complex u) noexcept nogil
    cdef double _remainder(self, double a) noexcept nogil

cdef class BoxCriterion(Cumulants):
    cdef const double[::1] terms
    cdef double df, y, c, corrections
    cdef void aim(self, double x) noexcept nogil
    cdef void tilt(self, double c) noexcept nogil
    cdef Pair peak(self) noexcept nogil
    cdef double complex rise(self, double complex u) noexcept nogil
    @cython.locals(j=Py_ssize_t, total=cython.doublecomplex)
    cdef double complex _corrections(self, double c, double complex u) noexcept nogil

@cython.locals(log_ratio=cython.doublecomplex)
cdef double complex _gamma_correction(double complex argument, double offset) noexcept nogil
