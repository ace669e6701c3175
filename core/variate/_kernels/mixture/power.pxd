ctypedef (double, double, double, double, bint) layout_t
ctypedef (double, double, double) parameters_t
ctypedef (double, double, double) outcome_t

cpdef double information(layout_t layout, double size) noexcept nogil
cpdef parameters_t law_at(Family family, layout_t layout, double size, double signal) noexcept nogil
cpdef outcome_t outcome(
    Family family, layout_t layout, double size, double signal, double alpha
) noexcept nogil
@cython.locals(best=outcome_t, found=outcome_t, trials=int)
cpdef (double, outcome_t) least_size(
    Family family,
    layout_t layout,
    double signal,
    double alpha,
    double power,
    double smallest,
    double largest,
) noexcept nogil
cdef double _needed_shift(Family family, double df1, double alpha, double score) noexcept nogil
