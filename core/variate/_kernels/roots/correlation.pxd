cdef enum:
    PANEL_SIZE = 24
cdef double PANEL_NODES[PANEL_SIZE]
cdef double PANEL_WEIGHTS[PANEL_SIZE]

@cython.locals(i=int, k=int, _=int, x=double, value=double, older=double, slope=double)
cdef void _build_panel() noexcept
@cython.locals(panels=int, panel=int, i=int)
cpdef (double, double) correlation_tail(double r, double total, double rho) noexcept nogil
cpdef double fisher_shift_density(double u, double total, double rho) noexcept nogil
cdef double _leading_factor(double total) noexcept nogil
cdef double _slow_factors(double exp_u, double total, double rho, double leading) noexcept nogil
@cython.locals(m=double, value=double, older=double)
cdef double _fisher_integral(double gap, double total) noexcept nogil
@cython.locals(i=Py_ssize_t)
cpdef void correlation_tails(
    const double[:] r,
    const double[:] total,
    const double[:] rho,
    double[::1] tails,
    double[::1] densities,
)
@cython.locals(i=Py_ssize_t, row=Py_ssize_t)
cpdef void draw_correlation(
    Bits bits, const double[:, ::1] rows, double[::1] out
)
