cpdef double normal_quantile(double p) noexcept nogil
cpdef double normal_quantile_from_log(double log_p) noexcept nogil
cdef double _central(double offset) noexcept nogil
cdef double _tail(double log_tail) noexcept nogil
cdef double _near_tail(double r) noexcept nogil
cdef double _far_tail(double r) noexcept nogil
cdef double _beyond_doubles(double log_tail) noexcept nogil
