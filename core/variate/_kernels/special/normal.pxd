cpdef double mills_ratio(double z) noexcept nogil
cdef inline double fitted_mills_ratio(double z) noexcept nogil
cpdef double normal_cdf(double x) noexcept nogil
cpdef double normal_log_cdf(double x) noexcept nogil
