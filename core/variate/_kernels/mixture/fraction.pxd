cdef inline void start_fraction(
    Fractions fractions, Py_ssize_t i, double p, double bx, double x, double gap, double dilution
) noexcept nogil
@cython.locals(done=int)
cdef void solve_fractions(Fractions fractions, Py_ssize_t count, column values) noexcept nogil
@cython.locals(_=int)
cdef inline void _deepen(Fractions fractions, Py_ssize_t i, double m, bint is_gamma) noexcept nogil
@cython.locals(finished=Py_ssize_t)
cdef inline Py_ssize_t _retire_fractions(
    Fractions fractions, Py_ssize_t count, column values
) noexcept nogil
