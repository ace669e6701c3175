@cython.locals(
    power=double, power_rest=double, upper=double, lower=double, high=double, low=double,
    product=double, rest=double, margin=double, value=double,
)
cdef inline double nearest_double(uint64_t whole, Py_ssize_t exponent, const double[:, ::1] powers) noexcept nogil

@cython.locals(twos=int64_t)
cdef inline Py_ssize_t last_place(double value) noexcept nogil

@cython.locals(
    power=double, product=double, rest=double, carried=double, whole=int64_t, carry=int64_t, fraction=double,
    above=double, below=double, units=int64_t, down=double, up=double, brief=int64_t, tied=int64_t,
    sure=int64_t, digits=int64_t,
)
cdef inline int64_t shortest_digits(double value, Py_ssize_t place, const double[:, ::1] powers) noexcept nogil
