from libc.stdint cimport int64_t

@cython.locals(
    count=Py_ssize_t, width=Py_ssize_t, room=Py_ssize_t, first=Py_ssize_t, stop=Py_ssize_t,
    size=Py_ssize_t, row=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, score=double,
)
cpdef void fill_gaps(
    const double[:, ::1] precision,
    const unsigned char[:, ::1] gaps,
    const double[:, ::1] scores,
    double[:, ::1] rows,
    double[:, ::1] total,
    int64_t[::1] places,
    double[:, ::1] work,
)

@cython.locals(size=Py_ssize_t, column=Py_ssize_t)
cdef Py_ssize_t _list_gaps(
    const unsigned char[:, ::1] gaps, Py_ssize_t row, int64_t[::1] places, Py_ssize_t room
) noexcept nogil

@cython.locals(count=Py_ssize_t, row=Py_ssize_t, column=Py_ssize_t)
cdef Py_ssize_t _end_of_pattern(const unsigned char[:, ::1] gaps, Py_ssize_t first) noexcept nogil

@cython.locals(i=Py_ssize_t, j=Py_ssize_t, k=Py_ssize_t, reciprocal=double, multiple=double)
cdef void _invert_by_sweeps(double[:, ::1] work, Py_ssize_t size) noexcept nogil
