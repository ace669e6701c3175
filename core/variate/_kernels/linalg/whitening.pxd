@cython.locals(index=Py_ssize_t)
cpdef Py_ssize_t first_unsound(const double[:, :, ::1] stack, double tolerance)

@cython.locals(
    dim=Py_ssize_t, index=Py_ssize_t, rank=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, below=double
)
cpdef void bartlett_factors(
    const double[:, :, ::1] stack,
    const double[:, ::1] low,
    bint inverse,
    double[:, ::1] root,
    double[:, :, ::1] out,
)

@cython.locals(
    index=Py_ssize_t, i=Py_ssize_t, j=Py_ssize_t, usable=bint, unit=double, total=double,
    logs=double, squares=double, entry=double, pivot=double, log_pivot=double,
)
cpdef void deviances(
    const double[:, :, ::1] factors, double df, double[::1] deviance, double[::1] log_ratio
)
