cdef inline Sums sums_at(SumColumns columns, Py_ssize_t i) noexcept nogil
cdef inline void store_sums(SumColumns columns, Py_ssize_t i, Sums sums) noexcept nogil
cdef void sum_mixtures(
    SumColumns out, Mixtures mixtures, Py_ssize_t count, double offset, bint with_tail
) noexcept nogil
cdef void _sum_central(
    SumColumns out, Mixtures mixtures, Py_ssize_t count, bint with_tail
) noexcept nogil
cdef void _sum_noncentral(
    SumColumns out, Mixtures mixtures, Py_ssize_t count, double offset, bint with_tail
) noexcept nogil
cdef inline void _place_bell(
    Bells bells, Mixtures mixtures, Py_ssize_t i, double with_tail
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
@cython.locals(middle=int, count=int, k=int)
cdef Sums _sum_with_stride(
    Mixtures mixtures, Bells bells, Py_ssize_t i, bint with_tail
) noexcept nogil
