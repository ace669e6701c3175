@cython.locals(i=Py_ssize_t)
cpdef to_normal_scores(double[::1] values)

@cython.locals(
    column=Py_ssize_t, row=Py_ssize_t, bin_number=Py_ssize_t, total=double, squares=double,
    place=double,
)
cpdef add_scores(const double[:, :] scores, double[:, ::1] totals)
