cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GNUC__)
    #define has(feature) (__builtin_cpu_supports(feature) != 0)
    #else
    #define has(feature) 0
    #endif
    #define RUNS_V3 (has("avx2") && has("fma") && has("bmi") && has("bmi2"))
    #define RUNS_V4 (RUNS_V3 && has("avx512f") && has("avx512bw") && has("avx512cd") \\
                     && has("avx512dq") && has("avx512vl"))
    """
    const bint RUNS_V3, RUNS_V4
