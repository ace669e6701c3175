# The leading members of bitgen_t, from NumPy's "C API for random".
ctypedef struct BitGenerator:
    void *state
    uint64_t (*next_uint64)(void *state) noexcept nogil

@cython.final
cdef class Bits:
    cdef object owner
    cdef BitGenerator *source

cdef enum:
    LAYERS = 1024
cdef double TAIL_START
cdef double EDGES[LAYERS + 1]
cdef double HEIGHTS[LAYERS + 1]

@cython.locals(area=double, layer=int)
cdef void _build_ziggurat() noexcept
@cython.locals(word=uint64_t)
cdef uint64_t next_word(Bits bits) noexcept nogil
@cython.locals(first=uint64_t, second=uint64_t)
cpdef tuple seed_words(Bits bits)
@cython.locals(top=int64_t)
cpdef double uniform(Bits bits) noexcept nogil
@cython.locals(word=uint64_t, top=int64_t, layer=int, x=double)
cpdef double normal(Bits bits) noexcept nogil
cdef double _normal_outside_core(Bits bits, int layer, double x) noexcept nogil
@cython.locals(d=double, c=double, t=double, root=double, least=double, u=double)
cdef double _marsaglia_tsang(Bits bits, double df) noexcept nogil
cpdef double chi_square(Bits bits, double df) noexcept nogil
cpdef double chi(Bits bits, double df) noexcept nogil
cpdef double log_chi_square(Bits bits, double df) noexcept nogil
@cython.locals(draw=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t)
cpdef void fill_below_diagonal(
    Bits bits, Py_ssize_t first_row, Py_ssize_t columns, double[:, :, ::1] stack
) noexcept nogil
cpdef void fill_normals(Bits bits, double[::1] out)
cpdef void fill_chi_squares(Bits bits, double df, double[::1] out)
