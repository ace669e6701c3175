cdef class Cumulants:
    cdef double low, high, unit, y, reach, log_weight, weight_rate
    cdef bint reverses
    cdef void take(self, double first, double second, double third) noexcept nogil
    cdef void aim(self, double x) noexcept nogil
    cdef void tilt(self, double c) noexcept nogil
    cdef Pair peak(self) noexcept nogil
    cdef void rise(self, PathNodes nodes) noexcept nogil
    cdef (double, double) slope_and_spread(self, double room) noexcept nogil

cdef void start_rise(PathNodes nodes, double constant, double slope) noexcept nogil
cdef inline void add_to_rise(PathNodes nodes, Py_ssize_t i, double factor, Complex term) noexcept nogil
cdef void add_log_of_line(PathNodes nodes, double factor, double rate) noexcept nogil
cdef void start_products(PathNodes nodes) noexcept nogil
cdef inline void extend_product(PathNodes nodes, Py_ssize_t i, Complex factor) noexcept nogil
cdef void add_log_of_products(PathNodes nodes, double factor) noexcept nogil
cdef Pair times_log(double factor, Pair x) noexcept nogil
