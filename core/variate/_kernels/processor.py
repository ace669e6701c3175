"""Which x86-64 levels the processor and the operating system support.

This is compiled on its own, for the lowest level, because it runs before a level is chosen.
"""

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

if not cython.compiled:  # Compiled, the .pxd asks the C compiler's run-time library.
    RUNS_V3 = RUNS_V4 = False


def supported_levels() -> list[str]:
    """The levels above the baseline, best first."""
    return [level for level, runs in (("x86-64-v4", RUNS_V4), ("x86-64-v3", RUNS_V3)) if runs]
