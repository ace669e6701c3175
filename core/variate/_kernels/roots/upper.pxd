cpdef (double, double, double) root_tails(
    double x, int size, double first, double second, (double, double, double) start
) noexcept
@cython.locals(degree=int, shrink=double, k=double, bend=double, rate=double, twos=double)
cdef (double, double, double) _sweep_degrees(
    double x, int size, double first, double second, (double, double, double) start
) noexcept nogil
cdef double _from_centre(double x, double first, double second) noexcept nogil
cdef double _log_unit(double log_front, double twos) noexcept nogil
cdef double _in_unit(double square, double unit) noexcept nogil
