@cython.final
cdef class GroupEffects:
    cdef Bits bits
    cdef readonly Py_ssize_t k, size
    cdef Py_ssize_t groups
    cdef const double[:, :, ::1] columns
    cdef const double[:, ::1] within, within_products
    cdef double curvature, slope
    cdef double[::1] mean, source, all_whitened, all_deviations, all_residuals, all_effect
    cdef double[:, ::1] precision, deviations, residuals, effect
    cdef double[:, :, ::1] spread, low, whitened

    cdef bint draw(self, const double[:, ::1] factor, double sigma) noexcept nogil
    @cython.locals(size=Py_ssize_t)
    cdef double scatter(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil
    @cython.locals(total=double, residual=double, fixed=Py_ssize_t)
    cdef double squares(self) noexcept nogil
    @cython.locals(weight=double, size=Py_ssize_t, variance=double)
    cdef void aim(self, Py_ssize_t c, const double[::1] along, double sigma) noexcept nogil
    cdef void move(self, Py_ssize_t c, double h) noexcept nogil
    @cython.locals(weight=double)
    cdef void _spread(self, const double[:, ::1] factor) noexcept nogil
    @cython.locals(noise=double)
    cdef void _factor(self, double sigma) noexcept nogil
    cdef void _whiten(self, Py_ssize_t c) noexcept nogil
    @cython.locals(k=Py_ssize_t, size=Py_ssize_t, variance=double)
    cdef bint _draw_mean(self, double sigma) noexcept nogil
    @cython.locals(size=Py_ssize_t)
    cdef double _whitened_product(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil
    @cython.locals(i=Py_ssize_t, weight=double, last=Py_ssize_t)
    cdef void _draw_deviations(self, const double[:, ::1] factor, double sigma) noexcept nogil
