cdef Nodes LADDER[39]

cdef void integrate_t(LawPoints points, bint with_tail) noexcept nogil
cdef inline Py_ssize_t _rung(double df, double bend, double least_margin) noexcept nogil
@cython.locals(halving=int, jump=int, table=Py_ssize_t)
cdef void _find_ranges(Integrands integrands, Py_ssize_t count, bint with_tail) noexcept nogil
cdef inline Sums _trapezoid(Integrands integrands, Py_ssize_t i, bint with_tail) noexcept nogil
@cython.locals(leftmost=int)
cdef Sums _sum_past_table(
    Sums sums, Integrands integrands, Py_ssize_t i, bint with_tail
) noexcept nogil
cdef inline double _log2_height(
    Nodes nodes, Integrands integrands, Py_ssize_t i, Py_ssize_t k
) noexcept nogil
cdef inline bint _node_matters(
    Nodes nodes, Integrands integrands, Py_ssize_t i, Py_ssize_t k, bint to_tail
) noexcept nogil
@cython.locals(heights=column)
cdef Sums _sum_nodes(
    Nodes nodes, Integrands integrands, Py_ssize_t i, Py_ssize_t first, Py_ssize_t end,
    bint with_tail,
) noexcept nogil
@cython.locals(totals="double[4]", lane=Py_ssize_t)
cdef inline double _dot_in_fours(
    column values, column weights, Py_ssize_t first, Py_ssize_t end
) noexcept nogil
@cython.locals(k=int)
cdef void _place_nodes(Nodes nodes, int rung, int leftmost, int first, int end) noexcept nogil
@cython.locals(table=int, past=int)
cdef void build_ladder() noexcept
