"""The summary of each variable's draws, and its diagnostics one at a time."""

import math
import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from variate._support.arguments import real_array
from variate._support.arrays import Array, ArrayLike
from variate._support.parallel import ordered_map, thread_count
from variate.diagnostics._batch import Describer, score_table
from variate.errors import InputError

MAX_RHAT, MIN_ESS = 1.01, 400.0  # As Vehtari et al. (2021) recommend.
DRAWS_PER_TASK = 2**16  # With the two working arrays, a batch of these stays in the cache.
MOST_WORKING_DRAWS = 2**25  # Each thread needs 16 bytes for each draw of one variable.


class Summary(NamedTuple):
    """The figures of one variable.

    Attributes
    ----------
    variable : str
    mean, sd : float
    q2_5, q50, q97_5 : float
        The median, and the ends of the central 95% interval.
    mcse_mean : float
        The Monte Carlo standard error of `mean`.
    ess_bulk, ess_tail : float
        How many independent draws would give the centre, and the tails, as precisely.
    rhat : float
        Near 1 if the chains agree.
    exact : tuple of str
        The fields that come from a closed form, not from the draws.

    Examples
    --------
    >>> (row,) = summarize([[[1], [2], [6]]], ["theta"])
    >>> row.variable, row.mean, row.q50
    ('theta', 3.0, 2.0)
    """

    variable: str
    mean: float = math.nan
    sd: float = math.nan
    q2_5: float = math.nan
    q50: float = math.nan
    q97_5: float = math.nan
    mcse_mean: float = math.nan
    ess_bulk: float = math.nan
    ess_tail: float = math.nan
    rhat: float = math.nan
    exact: tuple[str, ...] = ()


def summarize(
    draws: ArrayLike, variables: Sequence[str] | None = None, *, threads: int | None = None
) -> list[Summary]:
    """The mean, sd, quantiles and diagnostics of each variable.

    Parameters
    ----------
    draws : array_like, shape (chains, n, variables)
    variables : sequence of str, optional
        Their names. By default x[1], x[2] and so on.
    threads : int, optional
        By default every usable CPU.

    Returns
    -------
    list of Summary

    Examples
    --------
    >>> draws = np.random.default_rng(1).normal([0, 10], size=(4, 1000, 2))
    >>> [(row.variable, round(row.mean)) for row in summarize(draws)]
    [('x[1]', 0), ('x[2]', 10)]
    """
    array = _as_draws(draws, ("chains", "n", "variables"))
    chains, length, count = array.shape
    names = [f"x[{i + 1}]" for i in range(count)] if variables is None else list(variables)
    if len(names) != count:
        raise InputError(f"there are {len(names)} names for the {count} variables of the draws")
    scores = score_table(chains, length)
    step = max(DRAWS_PER_TASK // (chains * length), 1)
    threads = min(thread_count(threads), max(MOST_WORKING_DRAWS // (chains * length), 1))
    own = threading.local()

    def describe(first: int) -> list[Summary]:
        if not hasattr(own, "describer"):
            own.describer = Describer(min(step, count), chains, length, scores)
        chosen = slice(first, first + step)
        values = np.ascontiguousarray(array[:, :, chosen].transpose(2, 0, 1))
        figures = own.describer.figures(values.reshape(len(values), -1)).tolist()
        return [Summary(name, *row) for name, row in zip(names[chosen], figures, strict=True)]

    parts = ordered_map(describe, range(0, count, step), threads)
    return [row for part in parts for row in part]


def rhat(draws: ArrayLike) -> float:
    """The larger of the rank-normalised split R-hats of the draws and of the folded draws.

    Parameters
    ----------
    draws : array_like, shape (chains, n)

    Returns
    -------
    float
        Near 1 if the chains agree in their centres and their spreads.

    Examples
    --------
    >>> draws = np.random.default_rng(1).normal(size=(4, 1000))
    >>> rhat(draws) < 1.01, rhat(draws + [[0], [0], [0], [1]]) < 1.01
    (True, False)
    """
    return _summarize_one(draws).rhat


def ess_bulk(draws: ArrayLike) -> float:
    """The effective sample size of the rank-normalised split chains.

    Parameters
    ----------
    draws : array_like, shape (chains, n)

    Returns
    -------
    float
        How many independent draws would locate the centre as precisely.

    Examples
    --------
    >>> draws = np.random.default_rng(1).normal(size=(4, 1000))
    >>> round(ess_bulk(draws), -3)
    4000.0
    """
    return _summarize_one(draws).ess_bulk


def ess_tail(draws: ArrayLike) -> float:
    """The smaller of the effective sample sizes for the 5% and 95% quantiles.

    Parameters
    ----------
    draws : array_like, shape (chains, n)

    Returns
    -------
    float
        How many independent draws would locate those quantiles as precisely.

    Examples
    --------
    >>> draws = np.random.default_rng(1).normal(size=(4, 1000))
    >>> ess_tail(draws) > 3000
    True
    """
    return _summarize_one(draws).ess_tail


def mcse_mean(draws: ArrayLike) -> float:
    """The Monte Carlo standard error of the mean.

    Parameters
    ----------
    draws : array_like, shape (chains, n)

    Returns
    -------
    float
        The sd of the draws over the square root of `ess_mean`.

    Examples
    --------
    >>> draws = np.random.default_rng(1).normal(size=(4, 1000))
    >>> round(mcse_mean(draws), 2)
    0.02
    """
    return _summarize_one(draws).mcse_mean


def ess_mean(draws: ArrayLike) -> float:
    """The effective sample size for the mean: of the split chains, without ranking.

    Parameters
    ----------
    draws : array_like, shape (chains, n)

    Returns
    -------
    float
        How many independent draws would give the mean as precisely.

    Examples
    --------
    >>> draws = np.random.default_rng(1).normal(size=(4, 1000))
    >>> round(ess_mean(draws), -3)
    4000.0
    """
    row = _summarize_one(draws)
    return (row.sd / row.mcse_mean) ** 2


def rhat_basic(draws: ArrayLike) -> float:
    """The split R-hat without ranking or folding.

    Parameters
    ----------
    draws : array_like, shape (chains, n)

    Returns
    -------
    float
        Near 1 if the chains' means agree. Heavy tails can mislead it, so prefer `rhat`.

    Examples
    --------
    >>> draws = np.random.default_rng(1).normal(size=(4, 1000))
    >>> round(rhat_basic(draws), 2)
    1.0
    """
    row = _summarize_one(draws)
    if math.isnan(row.rhat):
        return math.nan
    standard = (_as_draws(draws, ("chains", "n")) - row.mean) / row.sd
    chains, length = standard.shape
    rhats, _ = Describer(0, chains, length, np.empty(0)).mixing(standard.reshape(1, -1))
    return float(rhats[0])


def _summarize_one(draws: ArrayLike) -> Summary:
    return summarize(_as_draws(draws, ("chains", "n"))[:, :, None])[0]


def _as_draws(draws: ArrayLike, axes: tuple[str, ...]) -> Array:
    try:
        array = real_array(draws, contiguous=False)
    except InputError:
        raise InputError("the draws must be numbers, in chains of one length") from None
    if array.ndim != len(axes) or array.size == 0:
        raise InputError(f"the draws must have shape ({', '.join(axes)}), not {array.shape}")
    return array
