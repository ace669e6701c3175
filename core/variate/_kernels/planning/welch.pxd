ctypedef (double, double, double, double) welch_groups

@cython.locals(
    count=Py_ssize_t, first=double, last=double, step=double, rejected=double, mass=double
)
cpdef double welch_power(Family family, welch_groups groups, double ncp, double alpha)
cdef (double, double, double) _welch_node(welch_groups groups, double u) noexcept nogil
@cython.locals(
    i=Py_ssize_t, squared=bint, rejected=double, mass=double,
    space=double[::1], weights=double[::1], variances=double[::1], x=double[::1],
    df1=double[::1], df2=double[::1], ncps=double[::1], found=double[::1],
)
cdef (double, double) _welch_sums(
    Family family, welch_groups groups, double ncp, double alpha, double start, double step,
    Py_ssize_t count,
)
