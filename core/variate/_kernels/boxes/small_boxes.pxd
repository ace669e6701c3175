@cython.locals(dim=Py_ssize_t, j=Py_ssize_t, k=Py_ssize_t, row=Py_ssize_t, inside=double, outside=double)
cpdef small_boxes(
    const double[:, :] scale, const double[:] centre, bint is_singular,
    const double[:, ::1] margins, const double[:, :] lower, const double[:, :] upper,
    double[:, :] out,
)
@cython.locals(is_usable=bint)
cdef BoxSide _side_of(double lower, double upper, double centre, Pair inverse_sd) noexcept nogil
cdef bint _is_usable(double limit, double centre, Pair inverse_sd) noexcept nogil
@cython.locals(is_empty=bint, k=Py_ssize_t, inside=double)
cdef (double, double) _both_tails(
    SmallBox box, const double[:, ::1] margins, Intervals room
) noexcept nogil
@cython.locals(k=Py_ssize_t)
cdef double _margins_outside(
    SmallBox box, const double[:, ::1] margins, Intervals room
) noexcept nogil
@cython.locals(k=Py_ssize_t, end=int, total=double, beyond=BoxSide)
cdef double _log_outside(SmallBox box, const double[:, ::1] margins, Intervals room) noexcept nogil
cdef double _log_part(
    SmallBox box, double log_others, const double[:, ::1] margins, Intervals room
) noexcept nogil
