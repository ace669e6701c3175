cpdef double evaluate_numbers(
    Family family, int verb, object x, object first, object second, object last, bint as_log
) except? -1

@cython.final
cdef class QuickVerb:
    cdef Family family
    cdef int verb
    cdef object general
