cdef double EXTREME_ODDS

cdef class Beta(Family):
    pass

cdef class VarianceRatio(Family):
    pass

cdef class ChiSquare(Family):
    pass

cpdef (pair, pair) shares(pair first, double second) noexcept nogil
cdef double _mean_ratio_quantile(double z, double a, double mu, double b) noexcept nogil
