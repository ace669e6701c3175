@cython.locals(root=double, divisor=double, stretch=double, row=Py_ssize_t, i=Py_ssize_t)
cpdef void studentise_rows(Bits bits, double df, double[:, ::1] table)

@cython.locals(i=Py_ssize_t)
cpdef void to_log_chi_squares(Bits bits, double[::1] dfs)
