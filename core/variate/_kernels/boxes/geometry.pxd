cdef Pair inverse_root(Pair x) noexcept nogil
cdef Regression regress(BoxSide side, Pair r) noexcept nogil
@cython.locals(is_finite=bint)
cdef inline Pair standardised_limit(Pair limit, Pair mean, Pair inverse_sd) noexcept nogil
cdef inline BoxSide side_given(Regression other, Pair x, double shrink) noexcept nogil
cdef inline double side_width(BoxSide side) noexcept nogil
cdef Pair partial_correlation(SmallBox box, Regression second, Regression third) noexcept nogil
@cython.locals(start=Pair, stop=Pair)
cdef BoxSide overlap(BoxSide first, BoxSide second, double sign) noexcept nogil
cdef BoxSide side_at(SmallBox box, Py_ssize_t k) noexcept nogil
cdef SmallBox with_last_side(SmallBox box, Py_ssize_t k, BoxSide side) noexcept nogil
