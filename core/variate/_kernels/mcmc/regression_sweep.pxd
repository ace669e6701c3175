@cython.final
cdef class RegressionSweeper:
    cdef Bits bits
    cdef Py_ssize_t p, k, incomplete_rows, prior_groups
    cdef double[::1] vector, fitted, residual
    cdef double[:, ::1] scatter, coefficients, factor, precision, fit, added, work
    cdef double[:, ::1] prior_shift, joint, basis, responses
    cdef double[:, :, ::1] prior_precisions, coefficient_draws, factor_draws
    cdef int64_t[::1] starts
    cdef int64_t[:, ::1] gaps

    @cython.locals(sound=bint)
    cpdef bint run(self, double[:, :, ::1] coefficients, double[:, :, ::1] factors)

    cdef bint _sweep(self, Py_ssize_t t) noexcept nogil

    @cython.locals(b=Py_ssize_t, size=Py_ssize_t)
    cdef bint _impute(self) noexcept nogil

    @cython.locals(total=double)
    cdef void _condition_on_row(
        self, Py_ssize_t row, Py_ssize_t group, Py_ssize_t size
    ) noexcept nogil

    cdef void _add_row(self, Py_ssize_t row, Py_ssize_t group, Py_ssize_t size) noexcept nogil

    @cython.locals(total=double)
    cdef bint _draw_covariance(self, Py_ssize_t t) noexcept nogil

    @cython.locals(total=double)
    cdef void _draw_flat_coefficients(self) noexcept nogil

    @cython.locals(total=double)
    cdef bint _draw_coefficients(self, Py_ssize_t group) noexcept nogil
