cdef void find_tail_ratios(TailRatios ratios, Betas betas, Py_ssize_t count) noexcept nogil
cdef inline void _start_near_tail(
    TailRatios ratios, Betas betas, Fractions fractions, Py_ssize_t i
) noexcept nogil
cdef void _complement(TailRatios ratios, Betas far, Py_ssize_t count) noexcept nogil
cdef double _large_shape_ratio(double p, double b, double gap) noexcept nogil
@cython.locals(g="double[40]", f="double[40]", n=int, i=int)
cdef double _uniform_expansion(double z, double skew, double inverse_sum) noexcept nogil
cdef double _small_shape_complement(double p, double b, double x) noexcept nogil
