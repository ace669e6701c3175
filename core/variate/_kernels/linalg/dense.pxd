@cython.locals(i=Py_ssize_t, j=Py_ssize_t, k=Py_ssize_t, grouped=Py_ssize_t, pivot=double, rest=double)
cdef bint cholesky(const double[:, ::1] matrix, double[:, ::1] low, Py_ssize_t dim) noexcept nogil

@cython.locals(i=Py_ssize_t, k=Py_ssize_t, rest=double)
cdef void solve_lower(const double[:, ::1] low, double[::1] vector, Py_ssize_t dim) noexcept nogil

@cython.locals(i=Py_ssize_t, k=Py_ssize_t, solved=double)
cdef void solve_transposed(const double[:, ::1] low, double[::1] vector, Py_ssize_t dim) noexcept nogil

@cython.locals(
    i=Py_ssize_t, j=Py_ssize_t, k=Py_ssize_t, grouped=Py_ssize_t,
    a=double, b=double, c=double, d=double, weight=double, rest=double, pivot=double,
)
cdef void divide_lower(
    const double[:, ::1] low, const double[:, ::1] right, double[:, ::1] out, Py_ssize_t dim
) noexcept nogil

cpdef bint cholesky_into(const double[:, ::1] matrix, double[:, ::1] low)
cpdef divide_in_place(const double[:, ::1] low, double[:, ::1] right)
