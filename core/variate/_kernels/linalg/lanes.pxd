ctypedef Py_ssize_t index

cdef inline index entry_at(index i, index j) noexcept nogil

@cython.locals(view=double[::1], start=index)
cdef double[:, ::1] new_lanes(index dim)

@cython.locals(source=index, i=index, j=index, lane=index)
cdef void load_lanes(const double[:, :, ::1] stack, index first, double[:, ::1] work) noexcept nogil

@cython.locals(i=index, j=index, lane=index)
cdef void store_lanes(
    double[:, ::1] work, bint symmetric, double[:, :, ::1] stack, index first
) noexcept nogil

@cython.locals(i=index, j=index, k=index, lane=index, total=double[16])
cdef void multiply_lanes(const double[:, ::1] low, bint inverse, double[:, ::1] work) noexcept nogil

@cython.locals(i=index, j=index, k=index, lane=index, total=double[16])
cdef void _divide_lanes(const double[:, ::1] low, double[:, ::1] work) noexcept nogil

@cython.locals(i=index, j=index, k=index, lane=index, total=double[16])
cdef void _square_lanes(index dim, double[:, ::1] work) noexcept nogil

@cython.locals(
    i=index, entry=index, lane=index, largest=double[16], squares=double[16], shrink=double[16]
)
cdef void _normalise_lanes(index dim, double[:, ::1] work) noexcept nogil

@cython.locals(i=index, entry=index, lane=index)
cdef void finish_lanes(
    double[:, ::1] work, int form, double[:, :, ::1] out, index first
) noexcept nogil

@cython.locals(first=index, work=double[:, ::1])
cpdef multiply_each(const double[:, ::1] low, bint inverse, double[:, :, ::1] stack)

@cython.locals(first=index, work=double[:, ::1])
cpdef finish_each(const double[:, :, ::1] stack, int form, double[:, :, ::1] out)
