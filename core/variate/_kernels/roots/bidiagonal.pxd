@cython.locals(squares="double[::1]", i=Py_ssize_t)
cpdef void draw_largest_root(Bits bits, int size, double first, double second, double[:] out)
@cython.locals(row=int, k=double, share=double, rest=double, left=double)
cdef void _draw_bidiagonal(
    Bits bits, int size, double first, double second, double[::1] squares
) noexcept nogil
cdef (double, double) _beta_and_rest(Bits bits, double df1, double df2) noexcept nogil
@cython.locals(i=int, _=int, x=double)
cdef double _top_eigenvalue(double[::1] squares, int size) noexcept nogil
@cython.locals(row=int, spread=double)
cdef double _laguerre_step(double[::1] squares, int size, double x) noexcept nogil
