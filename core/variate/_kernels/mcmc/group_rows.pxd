@cython.locals(
    rounding=double, pivot=double, entry=double, length=double, cosine=double, sine=double,
    upper=double, lower=double,
)
cpdef void absorb_rows(double[:, ::1] rows, const int64_t[::1] groups, double[:, :, ::1] triangles)
