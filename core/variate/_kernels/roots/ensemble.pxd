cdef double half_step_ratio(double z) noexcept nogil
cdef double root_mass(double first, double second) noexcept nogil
cdef double squared_coupling(double k, double first, double second) noexcept nogil
cdef double centre_drift(double k, double first, double second) noexcept nogil
cdef double skew_factor(double k, double first, double second) noexcept nogil
cdef double chain_link(double k, double first, double second) noexcept nogil
cdef double from_centre(double x, double first, double second) noexcept nogil
cdef double log_sigma(double x, double second) noexcept nogil
