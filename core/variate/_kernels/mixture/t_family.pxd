cdef class Student(Family):
    @cython.locals(upper=bint)
    cdef void find_sums(self, Points points, bint with_tail) noexcept nogil
    cdef double centre(self, LawParameters law) noexcept nogil
    cdef double guess(self, double z, LawParameters law) noexcept nogil
    cdef void polish(self, Points quantiles, bint upper) noexcept nogil
    cdef double stretch(self, double x, LawParameters law) noexcept nogil
    cdef double move(self, double x, double step, LawParameters law) noexcept nogil

cdef inline double _t_stretch(double x, double df) noexcept nogil
cdef void _collect_t_sums(Points points, Points reflected) noexcept nogil
cdef Sums _normal_limit(double x, LawParameters law) noexcept nogil
@cython.locals(is_felt=bint)
cdef void _sum_series(Points points) noexcept nogil
cdef inline double _exp_of_difference(double high, double low, double base) noexcept nogil
