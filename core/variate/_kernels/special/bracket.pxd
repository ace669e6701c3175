ctypedef (double, double) sample
ctypedef (sample, sample, sample) samples

cpdef samples narrow(samples bracket, sample newest) noexcept nogil
cpdef bint is_tight(samples bracket) noexcept nogil
cpdef double best_point(samples bracket) noexcept nogil
cpdef double next_point(samples bracket) noexcept nogil
cdef double _tolerance(samples bracket) noexcept nogil
