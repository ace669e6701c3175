cdef double GAUSS_PLACES[32]
cdef double GAUSS_WEIGHTS[32]
cdef double GAUSS_LAST[32]
cdef double GAUSS_SECOND_LAST[32]

cdef void start_panels(Panels panels, double log_floor) noexcept nogil
cdef void add_panel(Panels panels, Py_ssize_t piece, double start, double size) noexcept nogil
@cython.locals(i=Py_ssize_t)
cdef bint next_panel(Panels panels) noexcept nogil
@cython.locals(i=Py_ssize_t, top=double)
cdef bint record_panel(Panels panels) noexcept nogil
cdef double log_of_panels(Panels panels) noexcept nogil
@cython.locals(
    i=int, k=int, _=int, mirror=int, x=double, slope=double, latest=double, before=double,
    third=double, raised=double,
)
cdef void _build_gauss_rule() noexcept
