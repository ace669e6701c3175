ctypedef (double, double) pair

cdef double LOG_HIGHS[257]
cdef double LOG_LOWS[257]

cpdef pair exact_sum(double a, double b) noexcept nogil
cpdef pair exact_product(double a, double b) noexcept nogil
cpdef pair add(pair a, pair b) noexcept nogil
cpdef pair subtract(pair a, pair b) noexcept nogil
cpdef pair multiply(pair a, pair b) noexcept nogil
cpdef pair divide(pair a, pair b) noexcept nogil
cpdef pair scaled(double factor, pair exponent) noexcept nogil
cpdef pair scaled_product(pair first, pair second) noexcept nogil
cdef pair _split(double x) noexcept nogil
cdef pair _normalise(double high, double low) noexcept nogil
@cython.locals(i=int)
cdef void _build_logs() noexcept
@cython.locals(bits=int64_t)
cdef double _shorten(double x) noexcept nogil
@cython.locals(bits=int64_t)
cdef int64_t _bits(double x) noexcept nogil
@cython.locals(bits=int64_t, power=int64_t, i=int64_t)
cdef pair _short_log(double x) noexcept nogil
cpdef pair precise_log(double x) noexcept nogil
cpdef pair deviance(pair count, pair mean) noexcept nogil
cdef pair _leading_deviance(pair count, pair mean) noexcept nogil
cpdef pair binomial_deviance(pair p, double b, pair x, pair y) noexcept nogil
cpdef double cross(pair p, double b, pair x, pair y) noexcept nogil
