"""Effect sizes from the quantities that people know."""

from collections.abc import Sequence

from variate._support.arguments import Numbers, within
from variate._support.labels import NamedArrayLike, column_labels
from variate.errors import InputError
from variate.power._checks import count, per_group, positive, share


def f_from_means(means: NamedArrayLike, sd: float, sizes: "NamedArrayLike | None" = None) -> float:
    """Cohen's f: the standard deviation of the groups' means, over that within groups.

    Parameters
    ----------
    means : array_like
        The mean of each group.
    sd : float
        The standard deviation that the groups share.
    sizes : array_like, optional
        The groups' sizes, if they differ. Labelled sizes are matched to labelled means by name.

    Returns
    -------
    float

    Examples
    --------
    >>> f_from_means([10, 14], sd=4)
    0.5
    """
    scores = standardised(means, sd)
    counts = [1] * len(scores) if sizes is None else matched_to_means(means, "sizes", sizes)
    counts = [count("`sizes`", size, 1) for size in counts]
    return float((between_squares(scores, counts) / sum(counts)) ** 0.5)


def f2_from_r2(r2: float, change: float | None = None) -> float:
    """Cohen's f² for a regression.

    Parameters
    ----------
    r2 : float
        The full model's R².
    change : float, optional
        The part of it that the tested predictors add; by default all of it.

    Returns
    -------
    float

    Examples
    --------
    >>> f2_from_r2(0.5, change=0.125)
    0.25
    """
    r2 = share("`r2`", r2)
    added = r2 if change is None else within("the change in R²", change, 0, r2)
    return added / (1 - r2)


def standardised(means: NamedArrayLike, sd: float | None) -> list[float]:
    """The means in standard deviations from the first, so that a large offset costs no digits."""
    values, sd = per_group("means", means), positive("`sd`", sd)
    if len(values) < 2:
        raise InputError("`means` must be two or more numbers, one for each group")
    return [(mean - values[0]) / sd for mean in values]


def matched_to_means(means: NamedArrayLike, name: str, values: NamedArrayLike) -> list[float]:
    """The `values` of each group, in the order of the `means`."""
    found, groups = per_group(name, values, column_labels(means)), len(per_group("means", means))
    if len(found) != groups:
        raise InputError(f"there are {groups} means but {len(found)} {name.rstrip('s')}s")
    return found


def between_squares(means: Sequence[Numbers], sizes: Sequence[Numbers]) -> Numbers:
    """The sum of squares between groups."""
    groups = list(zip(sizes, means, strict=True))
    centre = sum(size * mean for size, mean in groups) / sum(sizes)
    return sum(size * (mean - centre) * (mean - centre) for size, mean in groups)
