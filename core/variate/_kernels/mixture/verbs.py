"""The way into the noncentral kernels, for one row or for many."""

from variate._kernels.libm import isnan, nan
from variate._kernels.mixture.family import Family, density_at, probability
from variate._kernels.mixture.inverse import noncentrality, quantile
from variate._kernels.special.normal_quantile import normal_quantile
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

# Compiled, the lower-case names are C variables, which Python cannot see.
CDF, SF, PDF, PPF, ISF, NCP_OF_CDF, NCP_OF_SF = range(7)
_cdf, _sf, _pdf, _ppf, _isf, _ncp_of_cdf, _ncp_of_sf = range(7)
LEAST_SHAPE = _least_shape = 1e-100
GREATEST_SHAPE = _greatest_shape = 1e15


def evaluate(
    family: Family, verb: int, x: float, first: float, second: float, last: float, as_log: bool
) -> float:
    """NaN for a row that is invalid or fails. `last` is the ncp, or a probability to find it by."""
    if isnan(x) or not (
        _least_shape <= first <= _greatest_shape and _least_shape <= second <= _greatest_shape
    ):
        return nan
    if verb in (_ncp_of_cdf, _ncp_of_sf):
        if not 0 < last < 1:
            return nan
        score = normal_quantile(last)
        return noncentrality(family, x, (first, second), -score if verb == _ncp_of_sf else score)
    if not family.least_ncp <= last <= family.greatest_ncp:
        return nan
    if verb == _pdf:
        return density_at(family, x, (first, second), last, as_log)
    if verb in (_cdf, _sf):
        return probability(family, x, (first, second), last, 1 if verb == _sf else -1, as_log)
    return quantile(family, x, (first, second), last, 1 if verb == _isf else -1, as_log)


def evaluate_all(
    family: Family,
    verb: int,
    x: Array,
    first: Array,
    second: Array,
    last: Array,
    as_log: bool,
    out: Array,
) -> None:
    with cython.nogil:
        for i in range(out.shape[0]):
            # Uncompiled, NumPy's own scalars would be slow, and would warn on overflow.
            out[i] = evaluate(
                family, verb, float(x[i]), float(first[i]), float(second[i]), float(last[i]), as_log
            )
