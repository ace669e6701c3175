cdef class Beta(Family):
    cdef void find_sums(self, LawPoints points, bint with_tail) noexcept nogil
    cdef void choose_tails(self, LawPoints points) noexcept nogil
    cdef void guess(self, LawPoints points, column scores) noexcept nogil
    cdef Sums edge_density(self, double x, LawParameters law) noexcept nogil
    cdef void stretch(self, LawPoints points) noexcept nogil
    cdef void move(self, LawPoints points, column steps, column moved) noexcept nogil

cdef class VarianceRatio(Family):
    cdef void find_sums(self, LawPoints points, bint with_tail) noexcept nogil
    cdef void choose_tails(self, LawPoints points) noexcept nogil
    cdef void guess(self, LawPoints points, column scores) noexcept nogil
    cdef Sums edge_density(self, double x, LawParameters law) noexcept nogil

cdef class ChiSquare(Family):
    cdef void find_sums(self, LawPoints points, bint with_tail) noexcept nogil
    cdef void choose_tails(self, LawPoints points) noexcept nogil
    cdef void guess(self, LawPoints points, column scores) noexcept nogil
    cdef Sums edge_density(self, double x, LawParameters law) noexcept nogil

@cython.locals(has_tail=bint, vanishing=bint)
cdef void _sum_and_extend(LawPoints points, ChiMixtures work, bint with_tail) noexcept nogil
cdef inline double _mean_ratio_quantile(double z, double a, double mu, double b) noexcept nogil
