@cython.locals(dim=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, bound=double)
cpdef double factor_with_bound(const double[:, ::1] matrix, double[:, ::1] low) except? -2
