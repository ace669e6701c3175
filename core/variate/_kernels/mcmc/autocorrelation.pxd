@cython.final
cdef class HalfChains:
    cdef double[::1] series, means, sums, ones
    cdef Py_ssize_t count, n, length, known

    @cython.locals(start=Py_ssize_t, done=Py_ssize_t, size=Py_ssize_t, total=double, mean=double)
    cpdef void centre(self)
    @cython.locals(time=double)
    cpdef double autocorrelation_time(self)
    cdef Py_ssize_t _start(self, Py_ssize_t half) noexcept nogil
    @cython.locals(first=Py_ssize_t, start=Py_ssize_t, done=Py_ssize_t, size=Py_ssize_t)
    cdef void _add_lags(self) noexcept nogil
    @cython.locals(
        lag=Py_ssize_t, draws=double, within=double, pooled=double, even=double, pair=double,
        smallest=double, total=double,
    )
    cdef double _geyer(self) noexcept nogil

cdef double split_rhat(const double[::1] means, double squares, Py_ssize_t length) noexcept nogil

@cython.locals(mean=double, total=double, deviation=double)
cdef double _variance_of(const double[::1] values) noexcept nogil
