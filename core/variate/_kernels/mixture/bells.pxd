@cython.locals(is_lower=bint)
cdef inline void place_bell(
    Bells bells, Mixtures mixtures, Py_ssize_t i, double with_tail
) noexcept nogil
