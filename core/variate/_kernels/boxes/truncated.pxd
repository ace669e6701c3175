@cython.locals(
    i=Py_ssize_t, delicate=Py_ssize_t, is_plain=bint, bits=uint64_t, below=double, above=double
)
cdef void draw_within_limits(
    PointGroup group, bint has_low, bint has_high, bint needs_draw
) noexcept nogil
@cython.locals(i=Py_ssize_t)
cdef inline void _find_limit_tails(column limits, column tails, bint any_finite) noexcept nogil
@cython.locals(low=double, high=double, u=double, z=double)
cdef void _draw_delicately(PointGroup group, Py_ssize_t i) noexcept nogil
cdef inline double _quantile_from_root(double w) noexcept nogil
@cython.locals(bits=uint64_t)
cdef inline double rough_log(double x) noexcept nogil
cdef inline double _mantissa_of(uint64_t bits) noexcept nogil
cdef inline double _exponent_of(uint64_t bits) noexcept nogil
