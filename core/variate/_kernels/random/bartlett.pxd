@cython.locals(draw=Py_ssize_t, i=Py_ssize_t)
cpdef void bartlett(
    Bits diagonal_bits, Bits normal_bits, const double[::1] dfs, Py_ssize_t first_row,
    double[:, :, ::1] stack,
)

@cython.locals(draw=Py_ssize_t, i=Py_ssize_t, total=double)
cpdef void log_determinants(Bits diagonal_bits, const double[::1] dfs, double[::1] out)
