cdef class Student(Family):
    @cython.locals(upper=bint)
    cdef void find_sums(self, LawPoints points, bint with_tail) noexcept nogil
    cdef void choose_tails(self, LawPoints points) noexcept nogil
    cdef void guess(self, LawPoints points, column scores) noexcept nogil
    cdef void polish(self, LawPoints quantiles, bint upper) noexcept nogil
    cdef void stretch(self, LawPoints points) noexcept nogil
    cdef void move(self, LawPoints points, column steps, column moved) noexcept nogil

cdef inline double _move_t(double x, double step, double df) noexcept nogil
cdef inline double _t_stretch(double x, double df) noexcept nogil
cdef void _collect_t_sums(LawPoints points, LawPoints reflected) noexcept nogil
cdef Sums _normal_limit(double x, LawParameters law) noexcept nogil
cdef void _sum_series(LawPoints points, bint with_tail) noexcept nogil
@cython.locals(is_felt=bint)
cdef void _add_other_parts(LawPoints points, Mixtures mixtures) noexcept nogil
cdef inline double _exp_of_difference(double high, double low, double base) noexcept nogil
