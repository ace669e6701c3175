@cython.locals(middle=int, count=int, k=int)
cdef Sums sum_with_stride(
    Mixtures mixtures, Bells bells, Py_ssize_t i, bint with_tail
) noexcept nogil
