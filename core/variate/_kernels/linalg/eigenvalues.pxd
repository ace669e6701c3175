@cython.locals(
    diagonal=double[::1], squares=double[::1], image=double[::1], largest=double,
    draw=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t,
)
cpdef eigenvalues_each(double[:, :, ::1] stack, double[:, ::1] out)

@cython.locals(i=Py_ssize_t, j=Py_ssize_t, square=double, overlap=double)
cdef double _reflect_row(
    double[:, :, ::1] stack, Py_ssize_t draw, Py_ssize_t row, double[::1] image
) noexcept nogil

@cython.locals(first=Py_ssize_t, last=Py_ssize_t)
cdef void _diagonalise(double[::1] diagonal, double[::1] squares) noexcept nogil

@cython.locals(i=Py_ssize_t, cosine=double, sine=double, gamma=double, pivot=double)
cdef void _ql_sweep(
    double[::1] diagonal, double[::1] squares, Py_ssize_t first, Py_ssize_t last
) noexcept nogil

@cython.locals(i=Py_ssize_t, j=Py_ssize_t, last=Py_ssize_t, square=double, overlap=double)
cdef double _reflect_complex_row(
    double[:, :, ::1] stack, Py_ssize_t draw, Py_ssize_t row, double[::1] image
) noexcept nogil
