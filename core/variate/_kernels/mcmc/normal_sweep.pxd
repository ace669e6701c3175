@cython.locals(offset=double, x=double)
cpdef void sweep_normal(
    Bits bits, const double[::1] mean, const double[:, ::1] slopes, const double[::1] sd,
    const double[:, ::1] box, double[::1] shifts, double[:, ::1] draws,
)

cpdef double truncated(
    double mean, double sd, double lower, double upper, double u
) noexcept nogil

cdef double _in_lower_tail(
    double mean, double sd, double lower, double upper, double u
) noexcept nogil
