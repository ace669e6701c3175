"""The parts of the matrix laws that the rest of the library builds on. They are not for users."""

from variate.multivariate._factors import InverseWishartFactors
from variate.multivariate._fit import Likelihood, likelihood_of
from variate.multivariate._marginals import marchenko_pastur
from variate.multivariate._moments import inverse_wishart_moments
from variate.multivariate._multigamma import expected_log_ratio
from variate.multivariate._noncentrality import diagonalise
from variate.multivariate._products import KERNEL_DIM, gram, multiply
from variate.multivariate._standardise import (
    Matrices,
    Standardiser,
    check_sound,
    rebatched,
    summed_gram,
)

__all__ = [
    "KERNEL_DIM",
    "InverseWishartFactors",
    "Likelihood",
    "Matrices",
    "Standardiser",
    "check_sound",
    "diagonalise",
    "expected_log_ratio",
    "gram",
    "inverse_wishart_moments",
    "likelihood_of",
    "marchenko_pastur",
    "multiply",
    "rebatched",
    "summed_gram",
]
