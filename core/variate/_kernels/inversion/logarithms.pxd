cdef double SIXTEENTHS_ANGLES[17]

cdef double complex complex_log(double complex z) noexcept nogil
cdef inline double complex complex_log1p(double complex z) noexcept nogil
@cython.locals(sixteenths=int)
cdef inline double _angle(double x, double y) noexcept nogil
cdef inline double complex reciprocal(double complex z) noexcept nogil
@cython.locals(k=int, shifted=cython.doublecomplex, rising=cython.doublecomplex, series=cython.doublecomplex)
cdef double complex complex_stirling_remainder(double complex z) noexcept nogil
cdef Pair times_log(double factor, Pair x) noexcept nogil
