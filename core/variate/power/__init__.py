"""Power, sample size, detectable effect and alpha.

Describe the study with a design, and `solve` for whichever quantity is left out.

>>> solve(ttest("two"), effect=0.5, power=0.8).n
64
"""

from variate._support.rounds import each
from variate.power._answer import Answer
from variate.power._conversions import f2_from_r2, f_from_means
from variate.power._design import Design, Outcome
from variate.power._grids import GridRow, grid
from variate.power._reporting import SimulatedPower, explain, simulate
from variate.power._scales import EffectScale
from variate.power._solver import solve
from variate.power.designs.anova import anova, contrast, factorial
from variate.power.designs.chisq import chisq
from variate.power.designs.equivalence import tost
from variate.power.designs.manova import hotelling, manova
from variate.power.designs.regression import regression
from variate.power.designs.repeated import repeated
from variate.power.designs.ttest import ttest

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
    "each",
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
