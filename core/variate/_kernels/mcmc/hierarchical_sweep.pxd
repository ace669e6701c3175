@cython.final
cdef class HierarchicalSweeper:
    cdef Bits bits
    cdef GroupEffects effects
    cdef Py_ssize_t k
    cdef double sigma, rows, df, psi_precision
    cdef double[::1] psi, along, pull
    cdef double[:, ::1] factor, precision, work

    @cython.locals(k=Py_ssize_t, groups=Py_ssize_t, sweeps=Py_ssize_t, t=Py_ssize_t)
    cpdef bint run(
        self, double[:, ::1] means, double[:, :, ::1] deviations, double[:, :, ::1] factors,
        double[::1] sigmas,
    )
    @cython.locals(rate=double)
    cdef bint _sweep(self, double[:, :, ::1] factors, Py_ssize_t t) noexcept nogil
    @cython.locals(psi=double, h=double)
    cdef void _shear(self, Py_ssize_t c, Py_ssize_t d) noexcept nogil
    @cython.locals(precision=double, h=double)
    cdef void _stretch(self, Py_ssize_t c) noexcept nogil
    @cython.locals(
        stiffness=double, curvature=double, slope=double, ratio=double, prior=double,
        proposed=double, other=double, step=double, gain=double,
    )
    cdef void _stretch_own_part(self, Py_ssize_t c) noexcept nogil
    @cython.locals(change=double, total=double, diagonal=double)
    cdef double _log_prior(self, double ratio) noexcept nogil
    cdef double _set_pull(self, Py_ssize_t c) noexcept nogil
    cdef double _draw_normal_step(self, Py_ssize_t c, double precision, double shift) noexcept nogil
    @cython.locals(stiffness=double, cross=double, own=double)
    cdef void _move(self, Py_ssize_t c, double h, double back) noexcept nogil
