@cython.locals(
    degree=Py_ssize_t, k=double, bend=double, rate=double, twos=double, outward=double, v=double,
    old_v=double, lag=double, eta=double, deficit=double, old_deficit=double, loss=double,
    taken=double, coupling=double, link=double, distance=double, shrink=double,
)
cdef RootTail large_gap_tail(
    double x, Ensemble roots, double log_front, double log_beyond, double log_cut
) noexcept nogil
cdef double _log_unit(double log_front, double twos) noexcept nogil
