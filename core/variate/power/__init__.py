"""Power, sample size, detectable effect and alpha.

Describe the study with a design, and `solve` for whichever quantity is left out.

>>> from variate import power
>>> power.solve(power.ttest("two"), effect=0.5, power=0.8).n
64
"""

from importlib import import_module
from typing import TYPE_CHECKING

from variate.power._answer import Answer
from variate.power._conversions import f2_from_r2, f_from_means
from variate.power._design import Design, Outcome
from variate.power._grids import GridRow, grid
from variate.power._reporting import SimulatedPower, explain, simulate
from variate.power._scales import EffectScale
from variate.power._solver import solve

# Each design's module is loaded when it is first used, which keeps one answer's start-up short.
_DESIGN_MODULES = {
    "anova": "anova",
    "chisq": "chisq",
    "contrast": "anova",
    "correlation": "correlation",
    "factorial": "anova",
    "hotelling": "manova",
    "manova": "manova",
    "regression": "regression",
    "repeated": "repeated",
    "tost": "equivalence",
    "ttest": "ttest",
}

if TYPE_CHECKING:
    from variate.power.designs.anova import anova, contrast, factorial
    from variate.power.designs.chisq import chisq
    from variate.power.designs.correlation import correlation
    from variate.power.designs.equivalence import tost
    from variate.power.designs.manova import hotelling, manova
    from variate.power.designs.regression import regression
    from variate.power.designs.repeated import repeated
    from variate.power.designs.ttest import ttest
else:

    def __getattr__(name: str) -> object:
        if name not in _DESIGN_MODULES:
            raise AttributeError(f"module 'variate.power' has no attribute {name!r}")
        module = import_module(f"variate.power.designs.{_DESIGN_MODULES[name]}")
        return globals().setdefault(name, getattr(module, name))


def __dir__() -> list[str]:
    return __all__


__all__ = [
    "Answer",
    "Design",
    "EffectScale",
    "GridRow",
    "Outcome",
    "SimulatedPower",
    "anova",
    "chisq",
    "contrast",
    "correlation",
    "explain",
    "f2_from_r2",
    "f_from_means",
    "factorial",
    "grid",
    "hotelling",
    "manova",
    "regression",
    "repeated",
    "simulate",
    "solve",
    "tost",
    "ttest",
]
