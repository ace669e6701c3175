cdef require_shapes(bint agree)
