cdef Nodes LADDER[24]

cdef void integrate_t(Points points, bint with_tail) noexcept nogil
@cython.locals(
    rung=int, table=int, first=Py_ssize_t, end=Py_ssize_t, leftmost=int, goes_on=bint
)
cdef Sums _trapezoid(Integrand integrand, bint with_tail) noexcept nogil
cdef inline double _log_height(Nodes nodes, Integrand integrand, Py_ssize_t k) noexcept nogil
cdef inline bint _node_matters(
    Nodes nodes, Integrand integrand, Py_ssize_t k, bint to_tail
) noexcept nogil
cdef Sums _sum_nodes(
    Nodes nodes, Integrand integrand, Py_ssize_t first, Py_ssize_t end, bint with_tail
) noexcept nogil
cdef inline double _sum_in_fours(column values, Py_ssize_t first, Py_ssize_t end) noexcept nogil
@cython.locals(k=int)
cdef void _place_nodes(Nodes nodes, int rung, int leftmost, int count) noexcept nogil
@cython.locals(table=int)
cdef void _build_ladder() noexcept
