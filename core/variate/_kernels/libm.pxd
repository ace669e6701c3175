cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

cdef extern from "<math.h>" nogil:
    const double inf "INFINITY"
    const double nan "NAN"
    double atan(double x)
    double atan2(double y, double x)
    double ceil(double x)
    double copysign(double x, double y)
    double cos(double x)
    double cosh(double x)
    double erfc(double x)
    double exp(double x)
    double expm1(double x)
    double fabs(double x)
    double floor(double x)
    double fma(double x, double y, double z)
    double hypot(double x, double y)
    bint isfinite(double x)
    bint isinf(double x)
    bint isnan(double x)
    double log(double x)
    double log1p(double x)
    double nextafter(double x, double y)
    double pow(double x, double y)
    double sin(double x)
    double sinh(double x)
    double sqrt(double x)

cdef extern from *:
    """
    #include <string.h>
    #if defined(__FMA__) || defined(__aarch64__)
    #define HAS_FMA 1
    #else
    #define HAS_FMA 0
    #endif
    static inline uint64_t bits_of(double x) { uint64_t b; memcpy(&b, &x, 8); return b; }
    static inline double double_of(uint64_t b) { double x; memcpy(&x, &b, 8); return x; }
    """
    const bint HAS_FMA
    uint64_t bits_of(double x) nogil
    double double_of(uint64_t bits) nogil
