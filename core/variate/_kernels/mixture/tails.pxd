cdef void find_smaller_tails(Family family, LawPoints points) noexcept nogil
cdef void _find_tails(Family family, LawPoints points) noexcept nogil
cdef void find_probabilities(
    Family family, LawPoints points, bint upper, bint as_log
) noexcept nogil
cdef void find_densities(Family family, LawPoints points, bint as_log) noexcept nogil
cdef double probability_outside(
    Family family, double x, LawParameters law, bint upper, bint as_log
) noexcept nogil
cdef double density_outside(Family family, double x, LawParameters law, bint as_log) noexcept nogil
cdef double _logarithm(double value, double factor, double exponent) noexcept nogil
