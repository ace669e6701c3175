"""Effect sizes from the quantities that people know."""

import math
from collections.abc import Sequence

from variate._support.arguments import whole_number
from variate.errors import InputError


def f_from_means(means: Sequence[float], sd: float, sizes: Sequence[float] | None = None) -> float:
    """Cohen's f for groups with these means, a common `sd`, and equal or given `sizes`."""
    if len(means) < 2 or not all(map(math.isfinite, means)):
        raise InputError("means must be two or more finite numbers, one for each group")
    if not 0 < sd < math.inf:
        raise InputError(f"sd must be positive and finite, not {sd}")
    counts = [1] * len(means) if sizes is None else [whole_number("each size", n, 1) for n in sizes]
    if len(counts) != len(means):
        raise InputError(f"there are {len(means)} means but {len(counts)} sizes")
    total = sum(counts)
    # Measured from the first mean, so that a large common offset costs no digits.
    groups = [(n / total, (mean - means[0]) / sd) for n, mean in zip(counts, means, strict=True)]
    centre = sum(share * mean for share, mean in groups)
    return math.hypot(*(math.sqrt(share) * (mean - centre) for share, mean in groups))


def f2_from_r2(r2: float, change: float | None = None) -> float:
    """f2 from the full model's R², and the part of it that the tested predictors add."""
    if not 0 <= r2 < 1:
        raise InputError(f"r2 must be at least 0 and below 1, not {r2}")
    if change is not None and not 0 <= change <= r2:
        raise InputError(f"the change in R² must lie between 0 and the full r2, {r2}, not {change}")
    return (r2 if change is None else change) / (1 - r2)
