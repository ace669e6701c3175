cdef double side_log_probability(
    BoxSide side, const double[:, ::1] margins, Py_ssize_t level, Intervals room
) noexcept nogil
@cython.locals(i=Py_ssize_t, df=double)
cdef double nested_log_probability(
    SmallBox box, const double[:, ::1] margins, Py_ssize_t level, Intervals room
) noexcept nogil
@cython.locals(x=Pair, side=BoxSide)
cdef void _weigh_slices(
    Slices slices, Panels panels, Py_ssize_t count, const double[:, ::1] margins, Intervals room
) noexcept nogil
@cython.locals(
    first=Py_ssize_t, last=Py_ssize_t, k=Py_ssize_t, steepness=double, log_floor=double,
    least=double,
)
cdef void _plan_pieces(
    Pieces pieces, Panels panels, Anchors anchors, Slices slices, const double[:, ::1] margins,
    Intervals room,
) noexcept nogil
@cython.locals(highest=double, log_floor=double)
cdef (double, double) _probe_anchors(
    Panels panels, Anchors anchors, Slices slices, const double[:, ::1] margins, Intervals room
) noexcept nogil
cdef double _unit_at(Anchors anchors, Py_ssize_t k, double steepness) noexcept nogil
cdef double _gap(Anchors anchors, Py_ssize_t k) noexcept nogil
cdef double _open_length(Anchors anchors) noexcept nogil
cdef void _add_piece(
    Pieces pieces, Panels panels, Py_ssize_t k, double unit, double gap, bint is_alone, double df
) noexcept nogil
@cython.locals(end=int)
cdef void _add_power_tails(
    Panels panels, Anchors anchors, Slices slices, const double[:, ::1] margins, Intervals room
) noexcept nogil
