cdef inline Complex complex_product(Complex a, Complex b) noexcept nogil
cdef inline Complex complex_inverse(Complex z) noexcept nogil
cdef inline Complex complex_exp(Complex z) noexcept nogil
cdef inline Complex complex_log(Complex z) noexcept nogil
cdef inline Complex complex_log1p(Complex z) noexcept nogil
cdef inline Complex complex_stirling_remainder(Complex inverse) noexcept nogil
@cython.locals(biased_power=uint64_t)
cdef inline double _half_log(double x, double excess) noexcept nogil
@cython.locals(past_first=bint, past_second=bint)
cdef inline double _angle(double x, double y) noexcept nogil
cdef inline double _odd_series(double s, double square) noexcept nogil
