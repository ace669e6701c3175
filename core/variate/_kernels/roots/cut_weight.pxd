@cython.final
cdef class CutWeight:
    cdef Ensemble roots
    cdef double x, root_span, end, end_fall, centre, coupling, log_end, integral
    cdef Py_ssize_t count, degree
    cdef double[::1] places, log_scales, scales, widths, now, before

    @cython.locals(i=Py_ssize_t, top=double)
    cdef void start(self, double x, Ensemble roots) noexcept nogil
    cdef void raise_degree(self) noexcept nogil
    cdef double times_length(self, double factor) noexcept nogil
    cdef double log_times_length(self, double factor) noexcept nogil
    cdef void _find_span(self) noexcept nogil
    @cython.locals(
        j=Py_ssize_t, half=Py_ssize_t, near_taper=Py_ssize_t, far_taper=Py_ssize_t,
        reaches_zero=bint, angle=double, slope=double,
    )
    cdef void _place_nodes(self) noexcept nogil
    @cython.locals(more=Py_ssize_t)
    cdef Py_ssize_t _near_taper(self, double step) noexcept nogil
    cdef void _add_node(self, double sine, double cosine, double log_width) noexcept nogil
    cdef double _log_share(self, double root_fall, double cosine) noexcept nogil
    cdef void _close_series(self, double power, double width_power) noexcept nogil
    @cython.locals(i=Py_ssize_t)
    cdef void _recur(self, double[::1] places, double[::1] now, double[::1] before) noexcept nogil
    @cython.locals(
        norms=double[8], moments=double[8], integrals=double[8],
        group=Py_ssize_t, lane=Py_ssize_t, i=Py_ssize_t,
    )
    cdef void _measure(
        self, double[::1] places, double[::1] scales, double[::1] widths, double[::1] now
    ) noexcept nogil
    @cython.locals(i=Py_ssize_t)
    cdef void _rescale(self) noexcept nogil

cdef (double, double) _tapered(double place, double length) noexcept nogil
cdef object _doubles(Py_ssize_t count)
cdef double _unless_negligible(double log_scale) noexcept nogil
