cdef extern from *:
    """
    #define CHUNK 200
    #ifdef __GNUC__
    typedef double column[CHUNK] __attribute__((aligned(64)));
    /* One call that is left in a loop keeps that loop out of the lanes. */
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline))
    #else
    typedef double column[CHUNK];
    #endif
    """
    enum: CHUNK
    ctypedef double column[CHUNK]
