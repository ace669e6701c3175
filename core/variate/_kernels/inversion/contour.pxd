@cython.locals(halvings=int, lean=double, step=double)
cdef PathIntegrals integrate_contour(Cumulants law, double c, double scale, double noise) noexcept nogil
@cython.locals(i=int, phase=double, start=double, density=double, density_swing=double, density_sizes=double)
cdef PathIntegrals _integrate_path(Cumulants law, ContourPath path, double noise) noexcept nogil
cdef double _deepest_level(Cumulants law, ContourPath path) noexcept nogil
cdef inline bint _is_negligible(double size, double total, double sizes) noexcept nogil
cdef inline bint _is_sound(double total, double swing, double sizes, double noise) noexcept nogil
@cython.locals(i=int)
cdef void _lay_path(PathNodes nodes, PathTerms terms, ContourPath path, double start) noexcept nogil
@cython.locals(i=int)
cdef void _find_terms(PathNodes nodes, PathTerms terms, ContourPath path, double weight_rate) noexcept nogil
