@cython.locals(
    work=double[:, ::1], total=double[16],
    first=Py_ssize_t, count=Py_ssize_t, i=Py_ssize_t, k=Py_ssize_t, lane=Py_ssize_t,
)
cpdef void correlate_rows(const double[:, ::1] low, const double[::1] centre, double[:, ::1] table)

@cython.locals(work=double[:, ::1], first=Py_ssize_t, count=Py_ssize_t)
cpdef void whiten_rows(
    const double[:, ::1] low, const double[::1] centre, const double[:, ::1] table,
    double[:, ::1] out,
)

@cython.locals(
    work=double[:, ::1], total=double[16],
    first=Py_ssize_t, count=Py_ssize_t, i=Py_ssize_t, lane=Py_ssize_t,
)
cpdef void squared_distances(
    const double[:, ::1] low, const double[::1] centre, const double[:, ::1] table, double[::1] out
)

@cython.locals(total=double[16], i=Py_ssize_t, k=Py_ssize_t, lane=Py_ssize_t)
cdef void _whiten_work(
    const double[:, ::1] low, const double[::1] centre, double[:, ::1] work
) noexcept nogil

cdef double[:, ::1] _work_for(
    const double[:, ::1] low, const double[::1] centre, const double[:, ::1] table
)

@cython.locals(count=Py_ssize_t, i=Py_ssize_t, lane=Py_ssize_t)
cdef Py_ssize_t _load_rows(
    const double[:, ::1] table, Py_ssize_t first, double[:, ::1] work
) noexcept nogil

@cython.locals(i=Py_ssize_t, lane=Py_ssize_t)
cdef void _store_rows(
    double[:, ::1] work, Py_ssize_t count, double[:, ::1] table, Py_ssize_t first
) noexcept nogil
