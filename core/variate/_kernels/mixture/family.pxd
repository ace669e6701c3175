cdef class Family:
    cdef readonly double lowest, highest, least_ncp, greatest_ncp
    cdef readonly bint allows_zero_df, allows_infinite_df

    cdef void find_sums(self, LawPoints points, bint with_tail) noexcept nogil
    cdef void choose_tails(self, LawPoints points) noexcept nogil
    cdef void guess(self, LawPoints points, column scores) noexcept nogil
    cdef void polish(self, LawPoints quantiles, bint upper) noexcept nogil
    cdef Sums edge_density(self, double x, LawParameters law) noexcept nogil
    cdef void stretch(self, LawPoints points) noexcept nogil
    cdef void move(self, LawPoints points, column steps, column moved) noexcept nogil

cdef inline LawParameters law_of(LawPoints points, Py_ssize_t i) noexcept nogil
cdef inline void add_point(
    LawPoints points, Py_ssize_t row, double x, LawParameters law, double upper
) noexcept nogil
cdef Pair log_distance(double first, double second) noexcept nogil
cdef Sums shrink_sums(Sums sums, Pair fall) noexcept nogil
cdef Sums extend_power_law(
    Sums sums, double inner, double x, double power, bint vanishing
) noexcept nogil
cdef Sums power_law_limit(double power, double factor, double exponent) noexcept nogil
cdef inline double ratio_quantile(
    double z, double top_mean, double top_variance, double mean, double variance
) noexcept nogil
