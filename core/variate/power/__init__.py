"""Power, sample size, detectable effect and alpha.

Describe the study with a design, and `solve` for whichever quantity is left out.

>>> from variate import power
>>> power.solve(power.ttest("two"), effect=0.5, power=0.8).n
64
"""

from typing import TYPE_CHECKING

from variate._support.lazy import lazy_names

if TYPE_CHECKING:
    from variate.power._answer import Answer as Answer
    from variate.power._checks import Alternative as Alternative
    from variate.power._conversions import f2_from_r2 as f2_from_r2
    from variate.power._conversions import f_from_means as f_from_means
    from variate.power._design import Design as Design
    from variate.power._design import Outcome as Outcome
    from variate.power._grids import GridRow as GridRow
    from variate.power._grids import grid as grid
    from variate.power._reporting import SimulatedPower as SimulatedPower
    from variate.power._reporting import explain as explain
    from variate.power._reporting import simulate as simulate
    from variate.power._scales import EffectScale as EffectScale
    from variate.power._solver import solve as solve
    from variate.power.designs.anova import anova as anova
    from variate.power.designs.anova import contrast as contrast
    from variate.power.designs.anova import factorial as factorial
    from variate.power.designs.chisq import chisq as chisq
    from variate.power.designs.correlation import correlation as correlation
    from variate.power.designs.equivalence import tost as tost
    from variate.power.designs.manova import hotelling as hotelling
    from variate.power.designs.manova import manova as manova
    from variate.power.designs.regression import regression as regression
    from variate.power.designs.repeated import repeated as repeated
    from variate.power.designs.ttest import ttest as ttest
else:
    __getattr__, __dir__, __all__ = lazy_names(
        __name__,
        {
            "_answer": ["Answer"],
            "_checks": ["Alternative"],
            "_conversions": ["f2_from_r2", "f_from_means"],
            "_design": ["Design", "Outcome"],
            "_grids": ["GridRow", "grid"],
            "_reporting": ["SimulatedPower", "explain", "simulate"],
            "_scales": ["EffectScale"],
            "_solver": ["solve"],
            "designs.anova": ["anova", "contrast", "factorial"],
            "designs.chisq": ["chisq"],
            "designs.correlation": ["correlation"],
            "designs.equivalence": ["tost"],
            "designs.manova": ["hotelling", "manova"],
            "designs.regression": ["regression"],
            "designs.repeated": ["repeated"],
            "designs.ttest": ["ttest"],
        },
    )
