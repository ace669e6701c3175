cpdef draw_ncx2(Bits bits, const double[:, ::1] rows, double[::1] out)
cpdef draw_ncbeta(Bits bits, const double[:, ::1] rows, double[::1] out)
cpdef draw_ncf(Bits bits, const double[:, ::1] rows, double[::1] out)
cpdef draw_nct(Bits bits, const double[:, ::1] rows, double[::1] out)

cdef double shifted_chi_square(Bits bits, double df, double ncp) noexcept nogil
cdef double log_noncentral_chi_square(Bits bits, double df, double ncp) noexcept nogil
cdef inline (double, double) _degrees_of(int law, const double[:, ::1] rows, Py_ssize_t row) noexcept nogil

@cython.locals(
    room=double[::1], recipe=double[::1], variates=double[::1], shifts=double[::1], last=Py_ssize_t,
    longest=Py_ssize_t, done=Py_ssize_t, row=Py_ssize_t, most=Py_ssize_t,
)
cdef _draw_scalars(
    int law, Bits bits, const double[:, ::1] rows, double[::1] out
)

@cython.locals(last=Py_ssize_t, place=Py_ssize_t, draw=Py_ssize_t)
cdef (Py_ssize_t, Py_ssize_t) _plan_run(
    int law, const double[:, ::1] rows, Py_ssize_t row, Py_ssize_t most, double[::1] recipe,
    double[::1] shifts,
) noexcept nogil

@cython.locals(place=Py_ssize_t, at=Py_ssize_t)
cdef void _undo_logs(
    double[::1] recipe, Py_ssize_t length, double[::1] variates, Py_ssize_t count
) noexcept nogil

@cython.locals(i=Py_ssize_t)
cdef void _combine_run(
    int law, const double[:, ::1] rows, Py_ssize_t row, double[::1] shifts, double[::1] variates,
    double[::1] out, Py_ssize_t start, Py_ssize_t count,
) noexcept nogil

cdef double _f_ratio(double top, double bottom, double df1, double df2) noexcept nogil
cdef double _draw_by_logs(int law, Bits bits, double df1, double df2, double ncp) noexcept nogil
