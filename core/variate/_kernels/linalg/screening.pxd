@cython.locals(
    i=Py_ssize_t, j=Py_ssize_t, row=Py_ssize_t, column=Py_ssize_t,
    below=double, above=double, size=double, gap=double, worst=double,
)
cpdef (double, Py_ssize_t, Py_ssize_t) asymmetry(const double[:, ::1] matrix) noexcept nogil

@cython.locals(i=Py_ssize_t, j=Py_ssize_t)
cpdef bint is_diagonal(const double[:, ::1] matrix) noexcept nogil

@cython.locals(dim=Py_ssize_t, i=Py_ssize_t, _=int, length=double)
cpdef double least_eigenvalue(
    const double[:, ::1] matrix, const double[:, ::1] low, double[::1] vector
) noexcept nogil
