cdef class WilksLog(Cumulants):
    cdef Py_ssize_t count
    cdef double dim, df1, df2, c, remainders, drift
    cdef Pair precise_y
    cdef void take(self, double dim, double df1, double df2) noexcept nogil
    cdef void aim(self, double x) noexcept nogil
    @cython.locals(j=Py_ssize_t, drift=Pair, a=double)
    cdef void tilt(self, double c) noexcept nogil
    @cython.locals(j=Py_ssize_t, total=Pair)
    cdef Pair peak(self) noexcept nogil
    @cython.locals(j=Py_ssize_t, k=int, steps=int, uses_drift=bint)
    cdef void rise(self, PathNodes nodes) noexcept nogil
    cdef BetaPower _beta(self, Py_ssize_t j) noexcept nogil

cdef void _add_large_beta(
    PathNodes nodes, double a, double b, double power, bint uses_drift
) noexcept nogil
cdef double _beta_remainder(double a, double b) noexcept nogil

cdef class BoxCriterion(Cumulants):
    cdef const double[::1] terms
    cdef double df, c, corrections, untilted_corrections
    cdef void aim(self, double x) noexcept nogil
    cdef void tilt(self, double c) noexcept nogil
    @cython.locals(total=Pair)
    cdef Pair peak(self) noexcept nogil
    cdef void rise(self, PathNodes nodes) noexcept nogil
    @cython.locals(j=Py_ssize_t)
    cdef void _add_corrections(self, PathNodes nodes) noexcept nogil
    cdef double _pole(self, Py_ssize_t j) noexcept nogil

@cython.locals(k=int, steps=int)
cdef void _add_gamma_correction(
    PathNodes nodes, double factor, double argument, double rate, double offset
) noexcept nogil
cdef inline int _steps_to_stirling(double argument) noexcept nogil
cdef void _add_remainder(PathNodes nodes, double factor, double argument, double rate) noexcept nogil
cdef void _extend_by_ratio(
    PathNodes nodes, double size, double gap, double start, double rate
) noexcept nogil
