cdef double PATH_SLOPES[5]

cdef class Cumulants:
    cdef double low, high, unit, lean
    cdef void aim(self, double x) noexcept nogil
    cdef void tilt(self, double c) noexcept nogil
    cdef Pair peak(self) noexcept nogil
    cdef double complex rise(self, double complex u) noexcept nogil
    cdef double complex density_weight(self, double complex u) noexcept nogil
    @cython.locals(
        gap=double, spread=double, end=double, c=double, width=double, exponent=double,
        low_part=double, tail=double, density=double, scale=double,
    )
    cpdef (bint, double, double, double) invert(self, double x, bint with_density)

cdef (double, double) _slope_and_curvature(Cumulants law, double room) noexcept nogil
@cython.locals(odds=double, inner=double, outer=double, stride=double, c=double, width=double, step=double, slope=double)
cdef (double, double) _find_saddle(Cumulants law, double end, double distance, double spread) noexcept nogil
@cython.locals(k=int, tail=double, density=double)
cdef (double, double) _integrate_any_path(Cumulants law, double c, double scale, bint with_density) noexcept nogil
@cython.locals(
    tail=double, density=double, tail_term=double, density_term=double, tail_size=double,
    density_size=double, largest_tail=double, largest_density=double, more_tail=double,
    more_density=double, step=double, end=double, t=double, agree=bint, _=double,
)
cdef (double, double) _integrate_path(
    Cumulants law, double c, double scale, double slope, bint with_density
) noexcept nogil
cdef (double, double, double, double) _path_node(
    Cumulants law, double c, double scale, double slope, double t
) noexcept nogil
