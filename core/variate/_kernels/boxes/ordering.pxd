@cython.final
cdef class OrderedBox:
    cdef readonly Py_ssize_t size, rank
    cdef readonly double log_guess
    cdef readonly double[:, ::1] rows, weights
    cdef readonly Py_ssize_t[::1] ends
    cdef Py_ssize_t[::1] variables

    @cython.locals(i=Py_ssize_t, field=Py_ssize_t, size=Py_ssize_t)
    cdef _build(
        self, const double[:, ::1] correlation, const Py_ssize_t[:] variables,
        const double[:, :] limits, double radius,
    )
    @cython.locals(done=Py_ssize_t, first=Py_ssize_t, i=Py_ssize_t)
    cdef void _factor(self, const double[:, ::1] correlation, double radius) noexcept nogil
    cdef void _standardise(
        self, Py_ssize_t first, Py_ssize_t count, double radius, Intervals room
    ) noexcept nogil
    @cython.locals(best=Py_ssize_t, first=Py_ssize_t, count=Py_ssize_t, i=Py_ssize_t, least=double)
    cdef Py_ssize_t _least_probable(
        self, Py_ssize_t done, double radius, Intervals room
    ) noexcept nogil
    @cython.locals(i=Py_ssize_t)
    cdef void _add_column(
        self, const double[:, ::1] correlation, Py_ssize_t pivot, double mean
    ) noexcept nogil
    @cython.locals(j=Py_ssize_t)
    cdef void _divide_row(self, Py_ssize_t i) noexcept nogil
    @cython.locals(j=Py_ssize_t)
    cdef void _swap(self, Py_ssize_t one, Py_ssize_t other) noexcept nogil

@cython.locals(sums=double[8], whole=Py_ssize_t, group=Py_ssize_t, lane=Py_ssize_t, j=Py_ssize_t)
cdef inline double _row_product(
    double[:, ::1] weights, Py_ssize_t one, Py_ssize_t other, Py_ssize_t count
) noexcept nogil
cdef double _edge_density(Intervals room, Py_ssize_t i, double x) noexcept nogil
cdef bint _is_slim(Intervals room, Py_ssize_t i) noexcept nogil
cdef double truncated_mean(Intervals room, Py_ssize_t i) noexcept nogil
@cython.locals(size=Py_ssize_t, first=Py_ssize_t, count=Py_ssize_t, i=Py_ssize_t, moment=double)
cpdef truncated_moments(const double[:, :] limits, const double[:] shift, double[:, :] out)
