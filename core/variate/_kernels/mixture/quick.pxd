@cython.final
cdef class QuickVerb:
    cdef Family family
    cdef int verb
    cdef object general
