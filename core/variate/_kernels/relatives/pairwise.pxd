@cython.locals(left=double[:, ::1], work=double[:, ::1], first=index, j=index, step=index)
cpdef combine_pairs(const double[:, :, ::1] partners, bint divide, double[:, :, ::1] stack)

@cython.locals(total=double[16], k=index, lane=index)
cdef void _combine_entry(
    double[:, ::1] left, bint divide, index i, index j, double[:, ::1] work
) noexcept nogil
