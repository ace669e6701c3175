cdef double LOG_HIGHS[257]
cdef double LOG_LOWS[257]

cdef inline double exp_excess(double x) noexcept nogil
cdef inline double times_exp(double factor, double high, double low) noexcept nogil
cdef inline double two_to_the(double x) noexcept nogil
cdef inline double exp_minus_one(double x) noexcept nogil
cdef inline double _power_of_two(double k) noexcept nogil
cdef inline Pair log_quotient(Pair top, Pair bottom) noexcept nogil
cdef inline Pair precise_log(double x) noexcept nogil
cdef inline Pair _twice_artanh(Pair s) noexcept nogil
@cython.locals(bits=uint64_t, i=uint64_t)
cdef inline Pair _short_log(double x) noexcept nogil
@cython.locals(i=int)
cdef void _build_logs() noexcept
