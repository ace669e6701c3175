cdef void use_normal(Intervals intervals) noexcept nogil
@cython.locals(k=Py_ssize_t)
cdef void use_margin(
    Intervals intervals, const double[:, ::1] margins, Py_ssize_t level
) noexcept nogil
cdef inline double t_decay(double square, double df) noexcept nogil
cdef double log_interval(Intervals intervals, Py_ssize_t i) noexcept nogil
@cython.locals(closed=Py_ssize_t, narrow=Py_ssize_t, near=double, exponent=double)
cdef void find_intervals(Intervals intervals, Py_ssize_t count) noexcept nogil
@cython.locals(k=Py_ssize_t, latest=double, earlier=double)
cdef void _find_ratios(
    Intervals intervals, column ends, column ratios, Py_ssize_t count
) noexcept nogil
cdef void _scale_far_ends(Intervals intervals, Py_ssize_t count) noexcept nogil
cdef void _mend_narrow(Intervals intervals, Py_ssize_t i) noexcept nogil
cdef double _density_from(double base, double offset, double df) noexcept nogil
