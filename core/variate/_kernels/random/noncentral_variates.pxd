cpdef draw_ncx2(Bits bits, const double[:, ::1] rows, double[::1] out)
cpdef draw_ncbeta(Bits bits, const double[:, ::1] rows, double[::1] out)
cpdef draw_ncf(Bits bits, const double[:, ::1] rows, double[::1] out)
cpdef draw_nct(Bits bits, const double[:, ::1] rows, double[::1] out)

cdef double shifted_chi_square(Bits bits, double df, double ncp) noexcept nogil
cdef double log_noncentral_chi_square(Bits bits, double df, double ncp) noexcept nogil
cdef inline (double, double) _degrees_of(int law, const double[:, ::1] rows, Py_ssize_t row) noexcept nogil

@cython.locals(period=Py_ssize_t, last=Py_ssize_t, size=Py_ssize_t, start=Py_ssize_t, count=Py_ssize_t)
cdef _draw_scalars(int law, Bits bits, const double[:, ::1] rows, double[::1] out)
cdef void _plan_chunk(
    int law, DrawParts parts, const double[:, ::1] rows, Py_ssize_t row, Py_ssize_t count
) noexcept nogil
cdef void _undo_boosts(
    column values, column dfs, column uniforms, column by_logs, Py_ssize_t count
) noexcept nogil
cdef void _combine_plainly(
    int law, DrawParts parts, double[::1] out, Py_ssize_t start, Py_ssize_t count
) noexcept nogil
cdef inline double _plain_top(DrawParts parts, Py_ssize_t i) noexcept nogil
cdef inline double _f_ratio(double top, double bottom, double df1, double df2) noexcept nogil
cdef void _add_arrivals(DrawParts parts) noexcept nogil
cdef void _combine_by_logs(
    int law, DrawParts parts, double[::1] out, Py_ssize_t start, Py_ssize_t count
) noexcept nogil
cdef inline double _as_log(double value, double df) noexcept nogil
