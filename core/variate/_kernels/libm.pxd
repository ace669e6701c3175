cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

cdef extern from "<math.h>" nogil:
    const double inf "INFINITY"
    const double nan "NAN"
    double asinh(double x)
    double erf(double x)
    double erfc(double x)
    double exp(double x)
    double expm1(double x)
    double fabs(double x)
    double floor(double x)
    double hypot(double x, double y)
    bint isfinite(double x)
    bint isinf(double x)
    bint isnan(double x)
    double log(double x)
    double log1p(double x)
    double nextafter(double x, double y)
    double sinh(double x)
    double sqrt(double x)
