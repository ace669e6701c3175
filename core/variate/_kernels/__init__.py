"""Hot loops in plain Python.

The build joins the kernels into one unit, and compiles that once for each level of the processor's
instruction set. Here the best level is loaded, and put in the place of every kernel's module.
Without a C compiler there is no unit, and the modules run as they are.
"""

import os
import sys
from importlib import import_module
from importlib.util import find_spec

from variate._kernels.processor import supported_levels
from variate.errors import InputError

LEVEL_VARIABLE = "VARIATE_KERNELS"
LEVELS = ("x86-64-v4", "x86-64-v3", "baseline")


def usable_levels() -> list[str]:
    """The levels that were built and that this machine runs, best first."""
    return [level for level in (*supported_levels(), "baseline") if find_spec(_unit_name(level))]


def compiled() -> bool:
    """Whether this installation runs the kernels as machine code."""
    return LEVEL is not None


def _unit_name(level: str) -> str:
    return f"{__name__}.unit_{level.replace('-', '_')}"


def _load() -> str | None:
    highest = os.environ.get(LEVEL_VARIABLE) or LEVELS[0]
    if highest not in LEVELS:
        raise InputError(f"{LEVEL_VARIABLE} is {highest!r}; set it to one of {', '.join(LEVELS)}")
    for level in usable_levels():
        if LEVELS.index(level) >= LEVELS.index(highest):
            unit = import_module(_unit_name(level))
            sys.modules.update({f"{__name__}.{name}": unit for name in ("unit", *unit.KERNELS)})
            return level
    return None


LEVEL = _load()
