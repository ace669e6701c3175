"""Gibbs sweeps over a multivariate normal, which may be truncated to a box."""

from variate._kernels.libm import exp, expm1, log, log1p
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.random.variates import Bits, uniform
from variate._kernels.special.normal import normal_log_cdf
from variate._kernels.special.normal_quantile import normal_quantile_from_log
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


def sweep_normal(
    bits: Bits, mean: Array, slopes: Array, sd: Array, box: Array, shifts: Array, draws: Array
) -> None:
    """Turn each row of standard normals in `draws` into the chain's next state.

    Given the rest, x[j] has deviation sd[j] and mean mean[j] + Σ slopes[i, j] (x[i] - mean[i]).
    shifts[j] gathers that sum from the coordinates drawn since x[j] was, which by its next turn is
    all of them. x[j] lies between box[j, 0] and box[j, 1].
    """
    dim = mean.shape[0]
    require_shapes(slopes.shape[0] == dim and slopes.shape[1] == dim and draws.shape[1] == dim)
    require_shapes(sd.shape[0] == dim and shifts.shape[0] == dim)
    require_shapes(box.shape[0] == dim and box.shape[1] == 2)
    with cython.nogil:
        for t in range(draws.shape[0]):
            for i in range(dim):
                offset = shifts[i] + sd[i] * draws[t, i]
                x = mean[i] + offset
                # A plain draw that lands in the box already has the truncated law.
                if x < box[i, 0] or x > box[i, 1]:
                    x = truncated(mean[i] + shifts[i], sd[i], box[i, 0], box[i, 1], uniform(bits))
                    offset = x - mean[i]
                draws[t, i] = x
                for j in range(dim):
                    shifts[j] += slopes[i, j] * offset
                shifts[i] = 0.0


def truncated(mean: float, sd: float, lower: float, upper: float, u: float) -> float:
    """A normal draw between two bounds, by inversion of the uniform draw u."""
    if lower - mean > mean - upper:
        return -_in_lower_tail(-mean, sd, -upper, -lower, u)
    return _in_lower_tail(mean, sd, lower, upper, u)


def _in_lower_tail(mean: float, sd: float, lower: float, upper: float, u: float) -> float:
    """The same with the middle of the bounds below the mean, where the log cdf is precise."""
    near, width = (upper - mean) / sd, (upper - lower) / sd
    if near < -1e4 or width < 1e-4:
        # Here the cdf has fewer than 8 digits left to tell the draws apart, while the curvature
        # of the log density is below 1e-8 over their range: the law is exponential.
        if -1e-12 < near * width < 1e-12:
            x = upper - u * (upper - lower)
        else:
            x = upper - sd * log1p(u * expm1(near * width)) / near
    else:
        log_near = normal_log_cdf(near)
        ratio = exp(normal_log_cdf((lower - mean) / sd) - log_near)
        x = mean + sd * normal_quantile_from_log(log_near + log(1.0 - u + u * ratio))
    return min(max(x, lower), upper)  # Only rounding can cross a bound.
