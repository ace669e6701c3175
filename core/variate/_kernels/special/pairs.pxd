cdef inline Pair exact_sum(double a, double b) noexcept nogil
cdef inline Pair exact_product(double a, double b) noexcept nogil
cdef inline Pair add(Pair a, Pair b) noexcept nogil
cdef inline Pair subtract(Pair a, Pair b) noexcept nogil
cdef inline Pair multiply(Pair a, Pair b) noexcept nogil
cdef inline Pair divide(Pair a, Pair b) noexcept nogil
cdef inline Pair half_square(Pair z) noexcept nogil
cdef inline Pair _split(double x) noexcept nogil
cdef inline Pair _normalise(double high, double low) noexcept nogil
