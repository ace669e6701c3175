@cython.locals(sums=double[16], rounds=Py_ssize_t, t=Py_ssize_t, lane=Py_ssize_t, total=double)
cdef inline double inner_product(
    const double[::1] left, Py_ssize_t i, const double[::1] right, Py_ssize_t j, Py_ssize_t length
) noexcept nogil
