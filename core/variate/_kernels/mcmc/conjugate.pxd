cdef void draw_given_precision(
    Bits bits, const double[:, ::1] precision, double[::1] vector, Py_ssize_t size
) noexcept nogil

@cython.locals(total=double)
cdef bint draw_inverse_wishart(
    double[:, ::1] scale, double[:, :, ::1] standard, Py_ssize_t t, double[:, ::1] factor
) noexcept nogil

@cython.locals(total=double)
cdef void invert_from_factor(
    const double[:, ::1] factor, double[:, ::1] work, double[:, ::1] inverse
) noexcept nogil
