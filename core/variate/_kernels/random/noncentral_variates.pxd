cpdef double shifted_chi_square(Bits bits, double df, double ncp) noexcept nogil
cpdef double log_noncentral_chi_square(Bits bits, double df, double ncp) noexcept nogil
cdef (double, double) _two_chi_squares(Bits bits, double df1, double df2, double ncp) noexcept nogil
cpdef void ncx2(Bits bits, double df, double ncp, double[::1] out)
cpdef void ncbeta(Bits bits, double a, double b, double ncp, double[::1] out)
cpdef void ncf(Bits bits, double df1, double df2, double ncp, double[::1] out)
cpdef void nct(Bits bits, double df, double ncp, double[::1] out)
cpdef void draw_ncx2(Bits bits, const double[:, ::1] rows, Py_ssize_t position, double[::1] out)
cpdef void draw_ncbeta(Bits bits, const double[:, ::1] rows, Py_ssize_t position, double[::1] out)
cpdef void draw_ncf(Bits bits, const double[:, ::1] rows, Py_ssize_t position, double[::1] out)
cpdef void draw_nct(Bits bits, const double[:, ::1] rows, Py_ssize_t position, double[::1] out)
