@cython.locals(index=Py_ssize_t)
cpdef void to_normal_scores(double[::1] values) noexcept nogil
