@cython.locals(laws=Py_ssize_t, done=Py_ssize_t, side=Py_ssize_t, square=double, news=double)
cpdef garch_variances(
    const double[::1] deviations, const double[:, ::1] recursions, double[::1] variances,
    const int64_t[::1] rows, double[:, ::1] out,
)

@cython.locals(
    laws=Py_ssize_t, rows=Py_ssize_t, chunk=Py_ssize_t, first=Py_ssize_t, lane=Py_ssize_t,
    law=Py_ssize_t, row=Py_ssize_t, side=Py_ssize_t, variance=double[16], plain=double[16],
    widened=double[16], deviation=double, y=double, below=double, above=double, news=double,
)
cpdef garch_log_sums(
    const double[::1] deviations, const double[:, ::1] recursions, const double[::1] variances,
    const double[:, ::1] shapes, double[:, ::1] sums,
)
