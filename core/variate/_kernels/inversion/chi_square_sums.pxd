cdef class ChiSquareSum(Cumulants):
    cdef const double[::1] weights, dfs, ncps
    cdef double[::1] tilted
    cdef double sd, c, detail
    cdef bint is_central
    cdef void aim(self, double x) noexcept nogil
    @cython.locals(j=Py_ssize_t)
    cdef void tilt(self, double c) noexcept nogil
    @cython.locals(j=Py_ssize_t)
    cdef (double, double) slope_and_spread(self, double room) noexcept nogil
    @cython.locals(j=Py_ssize_t, total=Pair, rests=Pair)
    cdef Pair peak(self) noexcept nogil
    @cython.locals(j=Py_ssize_t)
    cdef void rise(self, PathNodes nodes) noexcept nogil
    @cython.final
    cdef bint _ends_run(self, Py_ssize_t j) noexcept nogil
    @cython.locals(j=Py_ssize_t, bound=double)
    cdef Py_ssize_t _add_run(self, PathNodes nodes, Py_ssize_t first) noexcept nogil

cdef void _add_noncentral_part(PathNodes nodes, double weight, double ncp) noexcept nogil

cdef class RSquaredMargin(Cumulants):
    cdef double total_df, model_df, error_df, x, model_rate, tilted_theta
    cdef Pair theta, odds, model_rest, signal_rest, error_rest
    cdef void take(self, double total, double predictors, double rho2) noexcept nogil
    cdef void aim(self, double x) noexcept nogil
    @cython.locals(twice=Pair)
    cdef void tilt(self, double c) noexcept nogil
    cdef (double, double) slope_and_spread(self, double room) noexcept nogil
    @cython.locals(total=Pair)
    cdef Pair peak(self) noexcept nogil
    @cython.locals(i=Py_ssize_t)
    cdef void rise(self, PathNodes nodes) noexcept nogil
