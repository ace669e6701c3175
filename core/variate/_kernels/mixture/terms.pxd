cdef inline void copy_beta(Betas source, Py_ssize_t i, Betas target, Py_ssize_t k) noexcept nogil
cdef inline double shortfall(Betas betas, Py_ssize_t i) noexcept nogil
cdef inline void start_term(Terms terms, Py_ssize_t i, Pair exponent, double spread) noexcept nogil
cdef inline void set_poisson(Poissons poissons, Py_ssize_t i, Pair k, Pair mean) noexcept nogil
cdef void find_steps(Terms terms, Betas betas, Py_ssize_t count) noexcept nogil
cdef void find_terms(Terms terms, Betas betas, Poissons weights, Py_ssize_t count) noexcept nogil
cdef void _start_with_steps(Terms terms, Betas betas, Py_ssize_t count) noexcept nogil
cdef void multiply_by_poissons(Terms terms, Poissons poissons, Py_ssize_t count) noexcept nogil
cdef void finish_terms(Terms terms, Py_ssize_t count) noexcept nogil
cdef inline double visible_low(double low) noexcept nogil
cdef inline Pair _lifted(Pair k) noexcept nogil
cdef inline double _stirling(double n) noexcept nogil
