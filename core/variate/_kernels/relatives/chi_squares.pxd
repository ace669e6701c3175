@cython.locals(i=Py_ssize_t)
cpdef void to_log_chi_squares(Bits bits, double[::1] dfs)
