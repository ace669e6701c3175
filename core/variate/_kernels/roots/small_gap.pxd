@cython.locals(k=Py_ssize_t)
cdef RootTail small_gap_tail(
    double x, Ensemble roots, CutWeight weight, double log_eta
) noexcept nogil
