cdef class Family:
    cdef readonly double lowest, highest, least_ncp, greatest_ncp
    cdef readonly bint allows_zero_df, allows_infinite_df

    cdef sums_t sums(self, double x, pair shapes, double ncp, int side) noexcept nogil
    cdef double centre(self, pair shapes, double ncp) noexcept nogil
    cdef double guess(self, double z, pair shapes, double ncp) noexcept nogil
    cdef double polish(self, double x, double offset, pair shapes, double ncp) noexcept nogil
    cdef pair edge_density(self, double x, pair shapes, double ncp) noexcept nogil
    cdef double to_line(self, double x) noexcept nogil
    cdef double from_line(self, double v) noexcept nogil
    cdef double stretch(self, double x) noexcept nogil

@cython.locals(side=int)
cpdef (int, double, double, double, double) smaller_tail(
    Family family, double x, pair shapes, double ncp, bint sloped
) noexcept nogil
cpdef double probability(
    Family family, double x, pair shapes, double ncp, int side, bint as_log
) noexcept nogil
cpdef double density_at(
    Family family, double x, pair shapes, double ncp, bint as_log
) noexcept nogil
cdef pair _scaled_density(Family family, double x, pair shapes, double ncp) noexcept nogil
cpdef double unscale(double factor, double exponent) noexcept nogil
cdef double _logarithm(double value, double factor, double exponent) noexcept nogil
cpdef sums_t extend_power_law(
    sums_t sums, double inner, double x, double power, bint vanishing
) noexcept nogil
cpdef pair power_law_limit(double power, double factor, double exponent) noexcept nogil
cpdef double ratio_quantile(double z, pair top, pair bottom) noexcept nogil
