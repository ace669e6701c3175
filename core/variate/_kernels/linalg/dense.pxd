@cython.locals(i=Py_ssize_t, j=Py_ssize_t)
cdef bint cholesky(const double[:, ::1] matrix, double[:, ::1] low, Py_ssize_t dim) noexcept nogil

@cython.locals(i=Py_ssize_t, k=Py_ssize_t, rest=double)
cdef void solve_lower(const double[:, ::1] low, double[::1] vector, Py_ssize_t dim) noexcept nogil

@cython.locals(i=Py_ssize_t, k=Py_ssize_t, solved=double)
cdef void solve_transposed(const double[:, ::1] low, double[::1] vector, Py_ssize_t dim) noexcept nogil

@cython.locals(rest=double[32], i=index, j=index, k=index, weight=double, pivot=double)
cdef inline void _divide_strip(const double[:, ::1] low, const double[:, ::1] right, double[:, ::1] out, index dim, index first, index width) noexcept nogil

@cython.locals(first=index)
cdef void divide_lower(
    const double[:, ::1] low, const double[:, ::1] right, double[:, ::1] out, Py_ssize_t dim
) noexcept nogil

cpdef bint cholesky_into(const double[:, ::1] matrix, double[:, ::1] low)
cpdef divide_in_place(const double[:, ::1] low, double[:, ::1] right)
