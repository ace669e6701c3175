cdef inline index pair_at(index i, index j) noexcept nogil

@cython.locals(source=index, i=index, j=index, lane=index)
cdef void load_complex_lanes(
    const double[:, :, ::1] stack, index first, double[:, ::1] work
) noexcept nogil

@cython.locals(i=index, j=index, lane=index)
cdef void store_complex_lanes(
    double[:, ::1] work, bint hermitian, double[:, :, ::1] stack, index first
) noexcept nogil

@cython.locals(i=index, j=index, k=index, at=index, lane=index, real=double[16], imag=double[16])
cdef void multiply_complex_lanes(const double[:, ::1] low, double[:, ::1] work) noexcept nogil

@cython.locals(
    i=index, j=index, k=index, a=index, b=index, lane=index, real=double[16], imag=double[16]
)
cdef void divide_complex_lanes(const double[:, ::1] low, double[:, ::1] work) noexcept nogil

@cython.locals(
    i=index, j=index, k=index, a=index, b=index, lane=index, real=double[16], imag=double[16]
)
cdef void square_complex_lanes(index dim, double[:, ::1] work) noexcept nogil
