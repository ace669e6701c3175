cdef double log_radius_peak(double df) noexcept nogil
cdef inline double log_radius_fall(double v, double df) noexcept nogil
