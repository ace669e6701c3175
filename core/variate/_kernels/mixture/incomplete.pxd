@cython.locals(large_count=Py_ssize_t, far_count=Py_ssize_t)
cdef void find_tail_ratios(TailRatios ratios, Betas betas, Py_ssize_t count) noexcept nogil
cdef inline void _start_near_tail(
    TailRatios ratios, Betas betas, Fractions fractions, Py_ssize_t i
) noexcept nogil
cdef void _complement(TailRatios ratios, Betas far, Py_ssize_t count) noexcept nogil
cdef double _small_shape_complement(double p, double b, double x) noexcept nogil
