"""Covariance estimates, multivariate tests and effect sizes.

Each name loads on first use, so that an effect size never pays for NumPy.
"""

from typing import TYPE_CHECKING

from variate._support.lazy import lazy_names

if TYPE_CHECKING:
    from variate.inference import effects as effects
    from variate.inference._covariance.estimate import Covariance as Covariance
    from variate.inference._covariance.estimate import covariance as covariance
    from variate.inference._hypotheses.covariances import cov_test as cov_test
    from variate.inference._hypotheses.covariances import equal_cov_test as equal_cov_test
    from variate.inference._hypotheses.covariances import independence_test as independence_test
    from variate.inference._hypotheses.covariances import sphericity_test as sphericity_test
    from variate.inference._hypotheses.heavy_tails import resamples_to_reach as resamples_to_reach
    from variate.inference._hypotheses.means import manova as manova
    from variate.inference._hypotheses.means import mean_test as mean_test
    from variate.inference._hypotheses.repeated import repeated_test as repeated_test
    from variate.inference._hypotheses.results import CovarianceTest as CovarianceTest
    from variate.inference._hypotheses.results import GroupSummary as GroupSummary
    from variate.inference._hypotheses.results import ManovaTest as ManovaTest
    from variate.inference._hypotheses.results import MeanTest as MeanTest
    from variate.inference._hypotheses.results import RepeatedTerm as RepeatedTerm
    from variate.inference._hypotheses.results import RepeatedTest as RepeatedTest
    from variate.inference._hypotheses.results import ResponseTest as ResponseTest
    from variate.inference._hypotheses.results import SpikeStep as SpikeStep
    from variate.inference._hypotheses.results import SpikesTest as SpikesTest
    from variate.inference._hypotheses.spikes import spikes_test as spikes_test
else:
    __getattr__, __dir__, __all__ = lazy_names(
        __name__,
        {
            "_covariance.estimate": ["Covariance", "covariance"],
            "_hypotheses.covariances": [
                "cov_test",
                "equal_cov_test",
                "independence_test",
                "sphericity_test",
            ],
            "_hypotheses.heavy_tails": ["resamples_to_reach"],
            "_hypotheses.means": ["manova", "mean_test"],
            "_hypotheses.repeated": ["repeated_test"],
            "_hypotheses.results": [
                "CovarianceTest",
                "GroupSummary",
                "ManovaTest",
                "MeanTest",
                "RepeatedTerm",
                "RepeatedTest",
                "ResponseTest",
                "SpikeStep",
                "SpikesTest",
            ],
            "_hypotheses.spikes": ["spikes_test"],
        },
        modules=["effects"],
    )
