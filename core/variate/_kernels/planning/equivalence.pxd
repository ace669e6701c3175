cdef double _legendre_nodes[48]
cdef double _legendre_weights[48]

@cython.locals(k=int, degree=int, x=double, lower=double, value=double, slope=double, _=int)
cdef void _fill_legendre_rule() noexcept
cpdef double equivalence_power(double low, double high, double df, double critical) noexcept
@cython.locals(k=int, total=double)
cdef double _equivalence_panel(
    double low, double high, double df, double critical, double start, double end
) noexcept nogil
cdef double log_shortfall(double ratio, double excess) noexcept nogil
