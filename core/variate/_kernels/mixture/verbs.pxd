cpdef double evaluate(
    Family family, int verb, double x, double first, double second, double last, bint as_log
) noexcept nogil
cpdef double evaluate_if_numbers(
    Family family, int verb, object x, object first, object second, object last, bint as_log
) except? -1
@cython.locals(count=Py_ssize_t, chunk=Py_ssize_t, i=Py_ssize_t)
cpdef void evaluate_all(
    Family family,
    int verb,
    const double[:] x,
    const double[:] first,
    const double[:] second,
    const double[:] last,
    bint as_log,
    double[::1] out,
)
cdef inline double _answer_or_add(
    Family family, int verb, LawPoints points, Py_ssize_t row, double x, LawParameters law,
    bint as_log,
) noexcept nogil
cdef double _answer_outside(
    Family family, int verb, double x, LawParameters law, bint as_log
) noexcept nogil
cdef inline bint _is_valid_row(Family family, int verb, LawParameters law) noexcept nogil
cdef void _answer_points(Family family, int verb, LawPoints points, bint as_log) noexcept nogil
cdef void _apply_verb(Family family, int verb, LawPoints points, bint as_log) noexcept nogil
