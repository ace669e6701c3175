@cython.locals(used=Py_ssize_t, record=Py_ssize_t, slot=Py_ssize_t, number=Py_ssize_t)
cpdef Py_ssize_t splice(
    const unsigned char[::1] source,
    const Py_ssize_t[::1] literal_edges,
    const Py_ssize_t[::1] number_edges,
    const Py_ssize_t[::1] columns,
    const Py_ssize_t[::1] firsts,
    const Py_ssize_t[::1] strides,
    Py_ssize_t count,
    unsigned char[::1] out,
) noexcept

@cython.locals(done=Py_ssize_t, byte=Py_ssize_t)
cdef Py_ssize_t _copy(
    const unsigned char[::1] source, Py_ssize_t start, Py_ssize_t stop, unsigned char[::1] out, Py_ssize_t used
) noexcept nogil
