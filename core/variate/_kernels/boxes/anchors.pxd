cdef void anchors_for_two(
    Anchors anchors, BoxSide side, Regression second, double df
) noexcept nogil
@cython.locals(corner=int, limit=double, other_limit=double)
cdef void anchors_for_three(
    Anchors anchors, BoxSide side, Regression second, Regression third, Pair r, double df
) noexcept nogil
cdef inline double local_spread(double x, double df) noexcept nogil
cdef void _start_anchors(Anchors anchors, BoxSide side, double df) noexcept nogil
@cython.locals(end=int, limit=double)
cdef void _add_crossings(Anchors anchors, Regression other) noexcept nogil
cdef bint _is_sharp(double slope, double sd) noexcept nogil
@cython.locals(place=Py_ssize_t, k=Py_ssize_t)
cdef void _add_anchor(Anchors anchors, double x) noexcept nogil
@cython.locals(k=Py_ssize_t)
cdef void _insert_anchor(Anchors anchors, Py_ssize_t place, Pair x) noexcept nogil
