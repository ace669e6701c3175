@cython.locals(longer="Py_ssize_t[501]")
cdef void sum_windows(WindowSums sums, Windows windows, Py_ssize_t count) noexcept nogil
@cython.locals(most=Py_ssize_t, n=Py_ssize_t)
cdef inline Py_ssize_t _sort_by_length(
    Recurrences state, Windows windows, Py_ssize_t count, Py_ssize_t *longer
) noexcept nogil
@cython.locals(n=int)
cdef inline void _advance(Recurrences state, Py_ssize_t k) noexcept nogil
