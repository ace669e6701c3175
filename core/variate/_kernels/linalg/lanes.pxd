ctypedef Py_ssize_t index

cdef inline index entry_at(index i, index j) noexcept nogil

cdef double[:, ::1] new_lanes(index dim)

@cython.locals(view=double[::1], start=index)
cdef double[:, ::1] room_for_lanes(index rows)

@cython.locals(source=index, i=index, j=index, lane=index)
cdef void load_lanes(const double[:, :, ::1] stack, index first, double[:, ::1] work) noexcept nogil

@cython.locals(i=index, j=index, lane=index)
cdef void store_lanes(
    double[:, ::1] work, bint symmetric, double[:, :, ::1] stack, index first
) noexcept nogil

@cython.locals(i=index, j=index, k=index, lane=index, total=double[16])
cdef void multiply_lanes(const double[:, ::1] low, double[:, ::1] work) noexcept nogil

@cython.locals(i=index, j=index, k=index, lane=index, total=double[16])
cdef void divide_lanes(const double[:, ::1] low, double[:, ::1] work) noexcept nogil

@cython.locals(i=index, j=index, k=index, lane=index, total=double[16])
cdef void square_lanes(index dim, double[:, ::1] work) noexcept nogil
