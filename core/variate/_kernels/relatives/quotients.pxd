@cython.locals(axis=Py_ssize_t, draw=Py_ssize_t)
cpdef void divide_pairs(const double[:, :, ::1] divisors, double[:, :, ::1] stack)
