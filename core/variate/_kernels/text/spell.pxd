@cython.locals(
    count=Py_ssize_t, room=Py_ssize_t, run=Py_ssize_t, first=Py_ssize_t, stop=Py_ssize_t,
    index=Py_ssize_t, value=double, cell=Py_ssize_t, place=Py_ssize_t, digits=uint64_t,
    padded=Py_ssize_t, at=Py_ssize_t, before=Py_ssize_t,
)
cpdef bint spell_numbers(
    const double[::1] values,
    const double[:, ::1] powers,
    const unsigned char[::1] quads,
    unsigned char[::1] scratch,
    unsigned char[::1] out,
    Py_ssize_t[::1] edges,
) except -1

@cython.locals(high=cython.uint, low=cython.uint, at=Py_ssize_t, counted=Py_ssize_t)
cdef inline void _write_digits(
    uint64_t digits, const unsigned char[::1] quads, unsigned char[::1] scratch, Py_ssize_t cell
) noexcept nogil

@cython.locals(
    counted=Py_ssize_t, exponent=Py_ssize_t, point=Py_ssize_t, fraction=Py_ssize_t, end=Py_ssize_t,
    length=Py_ssize_t,
)
cdef inline Py_ssize_t _place_digits(
    const unsigned char[::1] scratch,
    Py_ssize_t cell,
    Py_ssize_t before,
    const unsigned char[::1] quads,
    unsigned char[::1] out,
    Py_ssize_t at,
) noexcept nogil
