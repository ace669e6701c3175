@cython.final
cdef class Line:
    cdef readonly double lowest, highest, unit
    cpdef bint is_unbounded(self) noexcept
    cpdef double place(self, double x) noexcept
    cpdef double point(self, double place) noexcept
    cpdef double stretch(self, double x) noexcept
    cpdef double moved(self, double x, double step) noexcept
    cpdef double inside(self, double x) noexcept
    cdef double _above_lowest(self, double x) noexcept
    cdef double _below_highest(self, double x) noexcept
