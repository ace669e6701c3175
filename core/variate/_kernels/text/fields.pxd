@cython.locals(
    at=Py_ssize_t, count=Py_ssize_t, width=Py_ssize_t, row=Py_ssize_t, column=Py_ssize_t,
    size=Py_ssize_t, start=Py_ssize_t, slot=Py_ssize_t, spaced=bint, filled=bint,
)
cpdef Py_ssize_t read_fields(
    const unsigned char[::1] text,
    int delimiter,
    int point,
    const Py_ssize_t[::1] slots,
    const double[:, ::1] powers,
    double[:, ::1] out,
    Py_ssize_t[:, ::1] others,
) except -2

cdef inline bint _ends_cell(int byte, int delimiter) noexcept nogil

cdef inline Py_ssize_t _end_of_cell(const unsigned char[::1] text, Py_ssize_t at, int delimiter) noexcept nogil

cdef inline bint _holds_a_word(const unsigned char[::1] text, Py_ssize_t at, Py_ssize_t stop) noexcept nogil

@cython.locals(
    shown=bint, fits=bint, number=Py_ssize_t, quoted=bint, negative=bint, at=Py_ssize_t, first=Py_ssize_t, fraction=Py_ssize_t, digits=Py_ssize_t,
    whole=uint64_t, exponent=Py_ssize_t, sign=Py_ssize_t, power=Py_ssize_t, value=double,
)
cdef inline Py_ssize_t _number_cell(
    const unsigned char[::1] text,
    Py_ssize_t start,
    int delimiter,
    int point,
    const double[:, ::1] powers,
    double[:, ::1] out,
    Py_ssize_t row,
    Py_ssize_t slot,
) noexcept nogil
