cdef void scale_lanes(const double[:, ::1] low, bint inverse, double[:, ::1] work) noexcept nogil

cdef inline bint is_inverted(int form) noexcept nogil

@cython.locals(identity=double[:, ::1], i=index)
cdef double[:, ::1] identity_for(index dim, index parts)

@cython.locals(dim=index, parts=index, inverted=bint, standardised=bint)
cdef void finish_lanes(
    double[:, ::1] work, int form, const double[:, ::1] identity, double[:, :, ::1] out, index first
) noexcept nogil

@cython.locals(
    i=index, start=index, stop=index, entry=index, lane=index,
    largest=double[16], squares=double[16], shrink=double[16],
)
cdef void _normalise_lanes(index dim, index parts, double[:, ::1] work) noexcept nogil

@cython.locals(i=index, pivot=index, lane=index)
cdef void _keep_invertible(index dim, index parts, double[:, ::1] work) noexcept nogil

@cython.locals(i=index, j=index, part=index, here=index, there=index, lane=index, held=double[16])
cdef void _flip_lanes(index dim, index parts, double[:, ::1] work) noexcept nogil

@cython.locals(i=index, pivot=index, entry=index, lane=index, value=double)
cdef void _tidy_correlations(
    index dim, index parts, bint negated, double[:, ::1] work
) noexcept nogil

cdef void _load_parts(const double[:, :, ::1] stack, index first, double[:, ::1] work) noexcept nogil

cdef void _store_parts(
    double[:, ::1] work, bint mirrored, double[:, :, ::1] stack, index first
) noexcept nogil

@cython.locals(dim=index, parts=index, first=index, work=double[:, ::1])
cpdef multiply_each(const double[:, ::1] low, bint inverse, double[:, :, ::1] stack)

@cython.locals(dim=index, parts=index, first=index, work=double[:, ::1], identity=double[:, ::1])
cpdef finish_each(const double[:, :, ::1] stack, int form, double[:, :, ::1] out)
