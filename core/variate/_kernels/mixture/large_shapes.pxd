@cython.locals(g=column[12], f=column[12], n=Py_ssize_t, i=Py_ssize_t)
cdef void expand_large_shapes(LargeShapes rows, Py_ssize_t count) noexcept nogil
