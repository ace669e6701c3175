"""Covariance estimates, multivariate tests and effect sizes.

Each name loads on first use, so that an effect size never pays for NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from variate.inference import effects
    from variate.inference._covariance.estimate import Covariance, covariance
    from variate.inference._hypotheses.covariances import (
        cov_test,
        equal_cov_test,
        independence_test,
        sphericity_test,
    )
    from variate.inference._hypotheses.means import manova, mean_test
    from variate.inference._hypotheses.results import (
        CovarianceTest,
        ManovaTest,
        MeanTest,
        SpikeStep,
        SpikesTest,
    )
    from variate.inference._hypotheses.spikes import spikes_test

__all__ = [
    "Covariance",
    "CovarianceTest",
    "ManovaTest",
    "MeanTest",
    "SpikeStep",
    "SpikesTest",
    "cov_test",
    "covariance",
    "effects",
    "equal_cov_test",
    "independence_test",
    "manova",
    "mean_test",
    "sphericity_test",
    "spikes_test",
]

# The names that each private module defines. Any other public name is a module itself.
_DEFINED = {
    "_covariance.estimate": ("Covariance", "covariance"),
    "_hypotheses.means": ("mean_test", "manova"),
    "_hypotheses.covariances": (
        "equal_cov_test",
        "sphericity_test",
        "independence_test",
        "cov_test",
    ),
    "_hypotheses.spikes": ("spikes_test",),
    "_hypotheses.results": ("MeanTest", "ManovaTest", "CovarianceTest", "SpikesTest", "SpikeStep"),
}
_HOMES = {name: module for module, names in _DEFINED.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{_HOMES.get(name, name)}")
    return getattr(module, name) if name in _HOMES else module


def __dir__() -> list[str]:
    return __all__
