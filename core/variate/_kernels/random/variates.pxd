# The leading members of bitgen_t, from NumPy's "C API for random".
ctypedef struct BitGenerator:
    void *state
    uint64_t (*next_uint64)(void *state) noexcept nogil

@cython.final
cdef class Bits:
    cdef object owner
    cdef BitGenerator *source
    cdef uint64_t *state
    cdef bint in_place

cdef bint _holds_sfc64(Bits bits)
cdef inline (uint64_t, uint64_t, uint64_t, uint64_t) sfc64_step(
    uint64_t a, uint64_t b, uint64_t c, uint64_t counter
) noexcept nogil
@cython.locals(word=uint64_t)
cdef inline uint64_t next_word(Bits bits) noexcept nogil
@cython.locals(first=uint64_t, second=uint64_t)
cpdef tuple seed_words(Bits bits)

cdef enum:
    LAYERS = 1024
cdef double TAIL_START
cdef double EDGES[LAYERS + 1]
cdef double HEIGHTS[LAYERS + 1]
cdef double SPACINGS[LAYERS]

@cython.locals(area=double, layer=int)
cdef void _build_ziggurat() noexcept
cpdef double uniform(Bits bits) noexcept nogil
@cython.locals(top=int64_t)
cdef inline double uniform_from(uint64_t word) noexcept nogil
cpdef double normal(Bits bits) noexcept nogil
@cython.locals(top=int64_t, layer=Py_ssize_t)
cdef inline (Py_ssize_t, double) ziggurat_point(uint64_t word) noexcept nogil
cdef inline bint in_core(Py_ssize_t layer, double x) noexcept nogil
cdef double normal_outside_core(Bits bits, Py_ssize_t layer, double x) noexcept nogil
cdef double marsaglia_tsang(Bits bits, double df) noexcept nogil
cdef inline (double, double) cube_constants(double df) noexcept nogil
cdef inline bint surely_accepted(double t, double u, double d) noexcept nogil
cdef inline double cubed(double t, double d) noexcept nogil
cpdef double chi_square(Bits bits, double df) noexcept nogil
cpdef double chi(Bits bits, double df) noexcept nogil
cpdef double log_chi_square(Bits bits, double df) noexcept nogil
cdef double log_unboosted(double boosted, double u, double df) noexcept nogil
