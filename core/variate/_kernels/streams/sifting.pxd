@cython.locals(
    values=double[::1], below=double[:, ::1], c=Py_ssize_t, i=Py_ssize_t, k=Py_ssize_t,
    lane=Py_ssize_t, near=Py_ssize_t, place=Py_ssize_t,
)
cpdef sift_block(
    const double[:, ::1] table, const int64_t[::1] places, const double[:, :, ::1] ends,
    double[:, ::1] moments, double[:, :, ::1] counts, double[:, ::1] kept, int64_t[::1] sizes,
)

@cython.locals(i=Py_ssize_t)
cdef void _pad_values(double[::1] values, Py_ssize_t count, double padding) noexcept nogil

@cython.locals(
    sums=double[16], widest=double[16], squares=double[16], first=Py_ssize_t, lane=Py_ssize_t,
    origin=double, gap=double, shift=double, unit=double, total=double,
)
cdef (double, double) _mean_and_spread(double[::1] values, Py_ssize_t count) noexcept nogil

@cython.locals(
    own=double[16], hits=double[16], first=Py_ssize_t, k=Py_ssize_t, lane=Py_ssize_t,
    near=Py_ssize_t, is_below=double,
)
cdef Py_ssize_t _move_near_values_first(
    double[::1] values, const double[:, :, ::1] ends, Py_ssize_t c, double[:, ::1] below
) noexcept nogil

@cython.locals(size=Py_ssize_t, i=Py_ssize_t, k=Py_ssize_t, inside=bint)
cdef Py_ssize_t _keep_inner_values(
    double[::1] values, Py_ssize_t near, const double[:, :, ::1] ends, Py_ssize_t c,
    double[:, :, ::1] counts, double[:, ::1] kept,
) noexcept nogil

@cython.locals(c=Py_ssize_t, i=Py_ssize_t)
cpdef append_kept(
    const double[:, ::1] kept, const int64_t[::1] sizes, double[:, ::1] held, int64_t[::1] filled
)
