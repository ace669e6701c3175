@cython.locals(by_logs=bint, counts_arrivals=bint)
cdef void plan_draw(
    DrawParts parts, Py_ssize_t i, double df1, double df2, double ncp, bint is_t
) noexcept nogil
cdef inline CubePlan _plan_cube(double df) noexcept nogil
@cython.locals(arrival_count=Py_ssize_t, has_normal=bint, top=CubePlan, u=double)
cdef void draw_parts(Bits bits, DrawParts parts, Py_ssize_t count) noexcept nogil
cdef inline bint _has_arrival(double u, double no_arrival, double ncp) noexcept nogil
cdef inline double _held_chi_square(
    HeldState state, Bits bits, CubePlan plan, column uniforms, Py_ssize_t i
) noexcept nogil
cdef bint _is_accepted(double t, double u, double d) noexcept nogil
@cython.locals(layer=Py_ssize_t, x=double)
cdef inline double _held_normal(HeldState state, Bits bits) noexcept nogil
@cython.locals(word=uint64_t)
cdef inline uint64_t _held_word(HeldState state, Bits bits) noexcept nogil
cdef inline void _take_state(HeldState state, Bits bits) noexcept nogil
cdef inline void _return_state(HeldState state, Bits bits) noexcept nogil
