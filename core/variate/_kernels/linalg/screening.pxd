@cython.locals(
    i=Py_ssize_t, j=Py_ssize_t, row=Py_ssize_t, column=Py_ssize_t,
    below=double, above=double, size=double, gap=double, worst=double,
)
cdef (double, Py_ssize_t, Py_ssize_t) _largest_gap(const double[:, ::1] matrix) noexcept nogil

@cython.locals(stack="const double[:, :, ::1]")
cpdef asymmetry(matrix)

@cython.locals(draw=Py_ssize_t)
cpdef Py_ssize_t first_unsound(const double[:, :, ::1] stack, double tolerance)

@cython.locals(start=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, differences=Py_ssize_t)
cdef bint _is_exactly_symmetric(const double[:, :, ::1] stack, Py_ssize_t draw) noexcept nogil

@cython.locals(i=Py_ssize_t, j=Py_ssize_t)
cpdef bint is_diagonal(const double[:, ::1] matrix)

@cython.locals(dim=Py_ssize_t, i=Py_ssize_t, _=int, length=double)
cpdef double least_eigenvalue(
    const double[:, ::1] matrix, const double[:, ::1] low, double[::1] vector
)

@cython.locals(i=Py_ssize_t)
cdef bint is_identity(const double[:, ::1] low)

@cython.locals(i=Py_ssize_t, found=Py_ssize_t)
cpdef Py_ssize_t first_not_finite(const double[::1] values)
