@cython.locals(i=Py_ssize_t, r13=double, r23=double, df=double, magnitude=double, absolute=double)
cdef BoundedValue along_correlations(
    SmallBox box, const double[:, ::1] margins, Intervals room
) noexcept nogil
cdef inline double _determinant_of(double r12, double r13, double r23) noexcept nogil
@cython.locals(i=Py_ssize_t, corner=int, h=double, g=double, factor=double, exponent=double)
cdef void _add_pair(
    Panels panels, PlackettTerms path, BoxSide one, BoxSide other, BoxSide last, double r, double r_one,
    double r_other, Py_ssize_t count, Intervals room,
) noexcept nogil
@cython.locals(i=Py_ssize_t)
cdef void _condition_last(
    PlackettTerms path, double h, double g, BoxSide last, double r, double r_one, double r_other,
    Intervals room,
) noexcept nogil
@cython.locals(i=Py_ssize_t, k=Py_ssize_t, place=Py_ssize_t, factor=double, exponent=double)
cdef double _log_uncorrelated(SmallBox box, double df, Panels panels, Intervals room) noexcept nogil
