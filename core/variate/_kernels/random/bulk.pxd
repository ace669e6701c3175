@cython.locals(
    a=uint64_t, b=uint64_t, c=uint64_t, counter=uint64_t, word=uint64_t, layer=Py_ssize_t
)
cdef void normals_into(Bits bits, double[::1] out, Py_ssize_t start, Py_ssize_t stop) noexcept nogil

cdef inline void write_recipe(double[::1] recipe, Py_ssize_t place, double df) noexcept nogil

@cython.locals(done=Py_ssize_t, place=Py_ssize_t)
cdef void follow_recipe(
    Bits bits, double[::1] recipe, Py_ssize_t length, double[::1] out, Py_ssize_t count
) noexcept nogil

@cython.locals(
    a=uint64_t, b=uint64_t, c=uint64_t, counter=uint64_t, word=uint64_t, layer=Py_ssize_t
)
cdef (Py_ssize_t, Py_ssize_t) _follow_while_easy(
    Bits bits, double[::1] recipe, Py_ssize_t length, double[::1] out, Py_ssize_t count,
    Py_ssize_t done, Py_ssize_t place,
) noexcept nogil

cpdef fill_normals(Bits bits, double[::1] out)
cpdef fill_chi_squares(Bits bits, double df, double[::1] out)
