@cython.locals(upper=bint, log_tail=double, log_density=double)
cpdef (bint, double, double) invert_tail(Cumulants law, double x)
@cython.locals(count=Py_ssize_t, i=Py_ssize_t, has_parameters=bint, upper=bint)
cpdef void invert_tails(Cumulants law, const double[:, :] columns, double[:, ::1] tails)
@cython.locals(gap=double, spread=double, upper=bint, end=double, c=double, width=double)
cdef (bint, double, double) _invert_at(Cumulants law, double x) noexcept nogil
@cython.locals(odds=double, inner=double, outer=double, stride=double, c=double, width=double, step=double, slope=double, is_trapped=bint)
cdef (double, double) _find_saddle(Cumulants law, double end, double distance, double spread) noexcept nogil
cdef double _at_odds(double odds, double end) noexcept nogil
