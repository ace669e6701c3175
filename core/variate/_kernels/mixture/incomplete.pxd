cpdef pair poisson_term(pair count, pair mean) noexcept nogil
cpdef pair step(pair p, double b, pair x, pair y) noexcept nogil
cdef double _lifted(double x) noexcept nogil
cdef pair _scale(double factor, double remainder, pair fall) noexcept nogil
cpdef double shortfall(pair p, double b, pair x, pair y) noexcept nogil
cpdef double tail_ratio(
    pair p, double b, pair x, pair y, double gap, bint upper, double rest
) noexcept nogil
cdef bint _upper_is_near(double p, double b, double x, double y, double gap) noexcept nogil
cdef double _near_ratio(
    double p, double b, double x, double y, double gap, bint upper, double rest
) noexcept nogil
@cython.locals(legendre=bint)
cdef double _fraction(
    double p, double bx, double x, double gap, double rest, double scale
) noexcept nogil
@cython.locals(g="double[40]", f="double[40]", n=int, i=int)
cdef double _uniform_expansion(double z, double skew, double inverse_sum) noexcept nogil
cdef double _small_shape_complement(double p, double b, double bx, double x) noexcept nogil
