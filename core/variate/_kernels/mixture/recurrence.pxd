@cython.locals(upper=Py_ssize_t, chosen=Py_ssize_t)
cdef void sum_windows(
    WindowSums sums, Windows windows, Py_ssize_t count, bint with_tail
) noexcept nogil
@cython.locals(longer="Py_ssize_t[501]")
cdef void _run_windows(
    WindowSums sums, Windows windows, Lengths lengths, bint with_tail, bint upper
) noexcept nogil
@cython.locals(most=Py_ssize_t, n=Py_ssize_t)
cdef inline Py_ssize_t _sort_by_length(
    Recurrences state, Windows windows, Lengths lengths, Py_ssize_t *longer
) noexcept nogil
@cython.locals(n=int)
cdef inline void _advance(
    Recurrences state, Py_ssize_t k, bint with_tail, bint upper
) noexcept nogil
