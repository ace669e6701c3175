cdef double EXTREME_RATIO

cdef class Student(Family):
    pass

cdef pair _half_square(pair z) noexcept nogil
cdef sums_t _normal_sums(double z, double density) noexcept nogil
cdef sums_t _at_zero(double df, double ncp) noexcept nogil
@cython.locals(sums=sums_t)
cdef sums_t _series(double t, double df, double ncp, int side) noexcept nogil
cdef sums_t _add_sums(sums_t first, sums_t second) noexcept nogil
cdef sums_t _integral(double t, double df, double shift, int side) noexcept nogil
@cython.locals(leftwards=int, k=int)
cdef pair _trapezoid(
    double df, double z, double reach, double slope, double bend, int side
) noexcept nogil
