@cython.locals(size=Py_ssize_t)
cpdef (Py_ssize_t, double) count_roots(double dim, double df) noexcept nogil

@cython.final
cdef class ExtremeRoots:
    cdef Family family
    cdef double side
    cdef bint is_complex

    @cython.locals(roots=Ensemble, found=RootTail, weight=CutWeight)
    cpdef (bint, double, double) tail(self, double x, double dim, double df, double error_df)
    @cython.locals(
        count=Py_ssize_t, most_roots=Py_ssize_t, i=Py_ssize_t,
        roots=Ensemble, found=RootTail, weight=CutWeight,
    )
    cpdef tails(
        self, const double[:] x, const double[:] dim, const double[:] df, const double[:] error_df,
        double[:, ::1] out,
    )
    @cython.locals(size=Py_ssize_t, first=double)
    cdef Ensemble _ensemble(self, double dim, double df, double error_df) noexcept nogil
    @cython.locals(beyond=int, within=int, squared=bint)
    cdef RootTail _unless_small_gap(self, double x, Ensemble roots) noexcept nogil
    cdef RootTail _small_gap(self, double x, Ensemble roots, CutWeight weight) noexcept nogil
    cdef double _one_root(self, int verb, double x, Ensemble roots, bint squared) noexcept nogil
    cdef bint _is_upper(self, RootTail found) noexcept nogil
