cdef double noncentrality_outside(
    Family family, double x, double shape, double p, bint upper
) noexcept nogil
@cython.locals(is_first=bint)
cdef void find_noncentralities(Family family, LawPoints asked, bint upper) noexcept nogil
cdef double _cdf_score(LawPoints trials, Py_ssize_t k) noexcept nogil
cdef NextShift _first_shift(Family family, double miss) noexcept nogil
cdef NextShift _within_range(Family family, double shift) noexcept nogil
cdef Bracket _with_probe(Bracket bracket, RootProbe probe) noexcept nogil
cdef NextShift _next_shift(Family family, Bracket bracket) noexcept nogil
