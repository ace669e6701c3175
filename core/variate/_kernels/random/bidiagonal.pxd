@cython.locals(squares="double[::1]", i=Py_ssize_t)
cpdef void draw_extreme_roots(
    Bits bits, int size, double first, double second, bint largest, bint is_complex, double[:] out
)
@cython.locals(row=int, k=double)
cdef void _draw_for_one(
    Bits bits, int size, double first, double parts, double[::1] squares
) noexcept nogil
@cython.locals(row=int, k=double, share=double, rest=double, left=double)
cdef void _draw_for_pair(
    Bits bits, int size, double first, double second, double[::1] squares
) noexcept nogil
cdef (double, double) _beta_and_rest(Bits bits, double df1, double df2) noexcept nogil
@cython.locals(i=int, _=int, x=double)
cdef double _top_eigenvalue(double[::1] squares, int size) noexcept nogil
@cython.locals(row=int)
cdef double _laguerre_step(double[::1] squares, int size, double x) noexcept nogil
@cython.locals(row=int, _=int, x=double, least=double)
cdef double _bottom_eigenvalue(double[::1] squares, int size) noexcept nogil
@cython.locals(row=int)
cdef double _laguerre_growth(double[::1] squares, int size, double x) noexcept nogil
cdef double _laguerre_length(int size, double sum_one, double sum_two) noexcept nogil
