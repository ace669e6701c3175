cdef double STIRLING_SERIES[8]

cpdef double stirling_remainder(double x) noexcept nogil
cdef inline double fitted_stirling_remainder(double x) noexcept nogil
cpdef double x_minus_log1p(double x) noexcept nogil
cdef inline double small_x_minus_log1p(double x) noexcept nogil
@cython.locals(k=int)
cpdef double log_rising_excess(double x, double step) noexcept nogil
