cdef class Beta(Family):
    cdef void find_sums(self, Points points, bint with_tail) noexcept nogil
    cdef void choose_tails(self, Points points) noexcept nogil
    cdef void guess(self, Points points, column scores) noexcept nogil
    cdef Sums edge_density(self, double x, LawParameters law) noexcept nogil
    cdef void stretch(self, Points points) noexcept nogil
    cdef void move(self, Points points, column steps, column moved) noexcept nogil

cdef class VarianceRatio(Family):
    cdef void find_sums(self, Points points, bint with_tail) noexcept nogil
    cdef void choose_tails(self, Points points) noexcept nogil
    cdef void guess(self, Points points, column scores) noexcept nogil
    cdef Sums edge_density(self, double x, LawParameters law) noexcept nogil

cdef class ChiSquare(Family):
    cdef void find_sums(self, Points points, bint with_tail) noexcept nogil
    cdef void choose_tails(self, Points points) noexcept nogil
    cdef void guess(self, Points points, column scores) noexcept nogil
    cdef Sums edge_density(self, double x, LawParameters law) noexcept nogil

cdef inline void set_mixture(
    Mixtures mixtures, Py_ssize_t i, double a, double b, Pair mu, double upper
) noexcept nogil
cdef inline void set_odds(Mixtures mixtures, Py_ssize_t i, Pair top, double bottom) noexcept nogil
cdef inline void _set_argument(Mixtures mixtures, Py_ssize_t i, Pair x, Pair y) noexcept nogil
@cython.locals(has_tail=bint, vanishing=bint)
cdef void _sum_and_extend(Points points, ChiMixtures work, bint with_tail) noexcept nogil
cdef inline double _mean_ratio_quantile(double z, double a, double mu, double b) noexcept nogil
