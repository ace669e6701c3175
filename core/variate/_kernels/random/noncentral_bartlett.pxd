@cython.locals(
    size=Py_ssize_t, count=Py_ssize_t, lanes=Py_ssize_t, first=Py_ssize_t, used=Py_ssize_t,
    i=Py_ssize_t, j=Py_ssize_t, lane=Py_ssize_t, log_square=double,
    upper=double[:, ::1], extra=double[::1], noise=double[::1],
)
cpdef noncentral_rows(
    Bits bits, double df, Py_ssize_t fixed, const double[::1] means, double[:, :, ::1] out,
    double[::1] log_determinants,
)

cdef Py_ssize_t _noise_before(Py_ssize_t last, Py_ssize_t fixed) noexcept nogil

@cython.locals(lane=Py_ssize_t, last=Py_ssize_t, end=Py_ssize_t, at=Py_ssize_t)
cdef void _build_side_by_side(
    Bits bits, double df, Py_ssize_t fixed, const double[::1] means, double[::1] noise,
    double[:, ::1] upper, double[::1] extra, Py_ssize_t lanes,
) noexcept nogil

@cython.locals(last=Py_ssize_t, log_square=double)
cdef double _build_by_logs(
    Bits bits, double df, Py_ssize_t fixed, const double[::1] means, double[::1] noise,
    double[:, ::1] upper, double[::1] extra,
) noexcept nogil

@cython.locals(lane=Py_ssize_t, j=Py_ssize_t)
cdef void _add_variable(
    Py_ssize_t fixed, Py_ssize_t last, double mean, double[::1] noise, double[:, ::1] upper,
    double[::1] extra, Py_ssize_t lanes,
) noexcept nogil

@cython.locals(
    cosines=double[8], sines=double[8], lengths=double[8], row=double[8], other=double[8],
    slot=Py_ssize_t, lane=Py_ssize_t, at=Py_ssize_t,
)
cdef void _rotate_into_row(
    Py_ssize_t j, Py_ssize_t last, double[:, ::1] upper, double[::1] extra, Py_ssize_t lanes
) noexcept nogil
