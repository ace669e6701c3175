@cython.locals(entry=Py_ssize_t, correlation=Py_ssize_t)
cpdef write_covariance_rows(const double[:, :, ::1] stack, double[:, ::1] sds, double[:, ::1] rows)
