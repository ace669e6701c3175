@cython.final
cdef class CutWeight:
    cdef double x, first, second, span
    cdef int degrees, count
    cdef double[::1] depths, log_scales, scales, now, before, couplings, log_ends

    cdef void _find_span(self) noexcept nogil
    @cython.locals(i=int, place=double, angle=double, slope=double)
    cdef void _place_nodes(self) noexcept nogil
    cdef void _set_node(self, int i, double depth, double height, double log_width) noexcept nogil
    @cython.locals(i=int)
    cdef void _rescale(self) noexcept nogil
    @cython.locals(i=int, k=int, top=double, norm=double, moment=double)
    cdef void _orthogonalise(self) noexcept nogil
    @cython.locals(i=Py_ssize_t)
    cdef (double, double) _raise_degree(self, double centre, double coupling) noexcept nogil
    @cython.locals(k=int)
    cdef (double, double) _lower_tail(self, int n, double log_eta) noexcept nogil
    @cython.locals(k=int)
    cdef (double, double) _descend(self, int n) noexcept nogil
    cdef double _log_times_x(self, double factor) noexcept nogil

@cython.locals(most=int, degrees=int, further=int, weight=CutWeight, found=(double, double))
cpdef (double, double) root_lower_tail(
    double x, int size, double first, double second, double log_eta
) except *
cdef object _doubles(int count)
cdef double _unless_negligible(double log_scale) noexcept nogil
