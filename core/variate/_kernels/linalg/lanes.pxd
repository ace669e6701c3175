ctypedef Py_ssize_t index

@cython.locals(first=index, i=index, j=index, k=index, lane=index, total=double[8])
cpdef void multiply_each(const double[:, ::1] low, double[:, :, ::1] stack, double[:, :, ::1] work)

@cython.locals(first=index, i=index, j=index, k=index, lane=index, total=double[8])
cpdef void divide_each(const double[:, ::1] low, double[:, :, ::1] stack, double[:, :, ::1] work)

@cython.locals(first=index, i=index, j=index, k=index, lane=index, total=double[8])
cpdef void gram_each(double[:, :, ::1] stack, double[:, :, ::1] work)

@cython.locals(last=index, i=index, j=index, lane=index)
cdef void _gather(double[:, :, ::1] stack, index first, double[:, :, ::1] work) noexcept nogil

@cython.locals(last=index, draw=index, i=index, j=index, lane=index)
cdef void _scatter(
    double[:, :, ::1] work, double[:, :, ::1] stack, index first, bint symmetric
) noexcept nogil
