cdef inline double _get_entry(double[:, ::1] work, index width, index i, index j, index lane) noexcept nogil

cdef inline void _set_entry(double[:, ::1] work, index width, index i, index j, index lane, double value) noexcept nogil

@cython.locals(rest=double[32], row=index, lane=index, k=index, weight=double)
cdef inline void _eliminate(double[:, ::1] work, index width, index i, index j, index rows) noexcept nogil

@cython.locals(pivots=double[16], together=index, i=index, j=index, lane=index, square=double)
cdef inline void factor_in_place(double[:, ::1] work, index dim, index width) noexcept nogil
