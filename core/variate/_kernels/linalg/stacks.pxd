@cython.locals(draw=Py_ssize_t, start=Py_ssize_t, stop=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t)
cpdef mirror(double[:, :, ::1] stack)

@cython.locals(draw=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, k=Py_ssize_t, total=double)
cpdef gram(const double[:, :, ::1] stack, double[:, :, ::1] out)

@cython.locals(
    draw=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, used=Py_ssize_t, largest=double, squares=double,
    shrink=double,
)
cpdef normalise_rows(double[:, :, ::1] stack)

@cython.locals(draw=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, entry=double)
cpdef as_correlations(double[:, :, ::1] stack, double sign)

@cython.locals(draw=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, k=Py_ssize_t, total=double)
cpdef multiply_fused(
    const double[:, ::1] left, const double[:, :, ::1] stack, double[:, :, ::1] out
)

@cython.locals(
    dim=Py_ssize_t, parts=Py_ssize_t, draw=Py_ssize_t, part=Py_ssize_t, there=Py_ssize_t,
    i=Py_ssize_t, j=Py_ssize_t, held=double,
)
cpdef flip_triangles(double[:, :, ::1] stack)

@cython.locals(draw=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, unit=double, squares=double)
cpdef row_lengths(const double[:, :, ::1] stack, double[:, ::1] out)

@cython.locals(j=Py_ssize_t, bits=uint64_t)
cdef inline double _largest_in_row(
    const double[:, :, ::1] stack, Py_ssize_t draw, Py_ssize_t i, Py_ssize_t count
) noexcept nogil
