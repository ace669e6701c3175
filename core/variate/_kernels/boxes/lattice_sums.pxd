@cython.locals(
    normals=double[::1], copy=Py_ssize_t, batch=Py_ssize_t, i=int, k=Py_ssize_t, axis=Py_ssize_t,
    has_radius=bint, top=double, total=double,
)
cpdef sum_weights(
    OrderedBox box, const double[:, :] tilts, (double, double, double, double) proposal,
    const double[:] generators, const double[:, :] shifts, (double, double, Py_ssize_t) run,
    double[:] out,
)
@cython.locals(i=Py_ssize_t, turns=double)
cdef inline void _fold_coordinate(
    PointGroup group, LatticePoints points, double generator, double shift
) noexcept nogil
@cython.locals(i=Py_ssize_t, df=double, centre=double, left=double, right=double)
cdef void _draw_radius(
    PointGroup group, LatticePoints points, (double, double, double, double) proposal
) noexcept nogil
@cython.locals(
    means=double[32], i=Py_ssize_t, j=Py_ssize_t, row=Py_ssize_t, first=Py_ssize_t, has_low=bint,
    has_high=bint, needs_draw=bint,
)
cdef void _draw_column(
    PointGroup group, LatticePoints points, OrderedBox box, Py_ssize_t k, double fixed_tilt,
    double tilt_slope, double[::1] normals,
) noexcept nogil
@cython.locals(i=Py_ssize_t, highest=double)
cdef (double, double) _add_weights(PointGroup group, double top, double total) noexcept nogil
