cdef void sum_mixtures(
    SumColumns out, Mixtures mixtures, Py_ssize_t count, double offset, bint with_tail
) noexcept nogil
@cython.locals(i=Py_ssize_t)
cdef bint any_positive(column values, Py_ssize_t count) noexcept nogil
cdef void _sum_central(
    SumColumns out, Mixtures mixtures, Py_ssize_t count, bint with_tail
) noexcept nogil
cdef void _sum_noncentral(
    SumColumns out, Mixtures mixtures, Py_ssize_t count, double offset, bint with_tail
) noexcept nogil
@cython.locals(is_near_one=bint)
cdef inline void _plan_window(
    Windows windows, Bells bells, Mixtures mixtures, Py_ssize_t i, double offset
) noexcept nogil
cdef inline void _move_to(Mixtures mixtures, Py_ssize_t i, double j) noexcept nogil
cdef void _add_edges(
    SumColumns out, column edges, Windows windows, Bells bells, Mixtures mixtures, Py_ssize_t count
) noexcept nogil
cdef void _renew_edges(
    SumColumns out, column edges, Bells bells, Mixtures mixtures, Py_ssize_t count
) noexcept nogil
