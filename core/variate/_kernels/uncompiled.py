"""What the kernels use of `cython`, so that Cython is no run-time dependency."""

from contextlib import nullcontext

compiled = False
nogil = nullcontext()
