@cython.locals(f=double, bracket=Bracket)
cpdef double close_bracket(
    object function, double low, double f_low, double high, double f_high
) except? -1
cdef Bracket narrow(Bracket bracket, RootProbe probe) noexcept nogil
cdef bint is_tight(Bracket bracket) noexcept nogil
cdef double best_point(Bracket bracket) noexcept nogil
cdef double next_point(Bracket bracket) noexcept nogil
cdef double _tolerance(double a, double b) noexcept nogil
