@cython.locals(
    i=Py_ssize_t, j=Py_ssize_t, shared=Py_ssize_t, x=double,
    s0=double, s1=double, s2=double, s3=double, s4=double, s5=double, s6=double, s7=double,
)
cpdef void add_lagged_products(const double[:, ::1] centred, Py_ssize_t first, double[::1] sums)

@cython.locals(lag=Py_ssize_t, even=double, pair=double, smallest=double, total=double)
cpdef (double, bint) autocorrelation_time(
    const double[::1] sums, Py_ssize_t known, Py_ssize_t chains, Py_ssize_t length, double between
)
