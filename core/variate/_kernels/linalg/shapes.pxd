cdef require_shapes(bint agree)
cdef Py_ssize_t parts_of(Py_ssize_t rows, Py_ssize_t columns) except -1
