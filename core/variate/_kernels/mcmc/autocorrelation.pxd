@cython.final
cdef class HalfChains:
    cdef double[::1] series, means, sums, ones
    cdef Py_ssize_t count, n, length, first, known

    @cython.locals(size=Py_ssize_t, variables=Py_ssize_t, between=double, time=double)
    cpdef measure(
        self, double[::1] series, double[::1] rhats, double[::1] times, double[::1] betweens
    )
    @cython.locals(start=Py_ssize_t, done=Py_ssize_t, size=Py_ssize_t, total=double, mean=double)
    cdef void _centre(self) noexcept nogil
    @cython.locals(room=Py_ssize_t, last=Py_ssize_t, spread=double, correlation=double)
    cdef bint _may_end_soon(self, double between) noexcept nogil
    cdef Py_ssize_t _start(self, Py_ssize_t half) noexcept nogil
    @cython.locals(first=Py_ssize_t, start=Py_ssize_t, done=Py_ssize_t, size=Py_ssize_t)
    cdef void _add_lags(self) noexcept nogil
    @cython.locals(
        lag=Py_ssize_t, draws=double, within=double, pooled=double, even=double, pair=double,
        smallest=double, total=double,
    )
    cdef double _geyer(self, const double[::1] sums, Py_ssize_t known, double between) noexcept nogil

cdef double split_rhat(const double[::1] means, double squares, Py_ssize_t length) noexcept nogil

@cython.locals(mean=double, total=double, deviation=double)
cdef double _variance_of(const double[::1] values) noexcept nogil
