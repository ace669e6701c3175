@cython.locals(draw=Py_ssize_t, start=Py_ssize_t, stop=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t)
cpdef mirror(double[:, :, ::1] stack)

@cython.locals(draw=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, k=Py_ssize_t, total=double)
cpdef gram(const double[:, :, ::1] stack, double[:, :, ::1] out)

@cython.locals(
    draw=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, largest=double, squares=double, shrink=double
)
cpdef normalise_rows(double[:, :, ::1] stack)

@cython.locals(draw=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, k=Py_ssize_t, total=double)
cpdef multiply_fused(
    const double[:, ::1] left, const double[:, :, ::1] stack, double[:, :, ::1] out
)
