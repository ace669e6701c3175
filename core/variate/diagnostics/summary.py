"""The summary of each variable's draws, and its diagnostics one at a time."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate._support.parallel import ordered_map
from variate.diagnostics.mixing import Mixing
from variate.diagnostics.ranking import NormalScores, quantile, sort_with_order
from variate.errors import InputError

QUANTILES = {"q2_5": 0.025, "q50": 0.5, "q97_5": 0.975}
MAX_RHAT, MIN_ESS = 1.01, 400.0  # As Vehtari et al. (2021) recommend.
FEWEST_DRAWS = 4  # Each half of a chain needs a variance.
DRAWS_PER_TASK = 250_000


class Summary(NamedTuple):
    """One variable. `exact` names the fields that come from a closed form, not from the draws."""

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
    """A row for each variable of `draws`, which has shape (chains, n, variables)."""
    array = _as_draws(draws, ("chains", "n", "variables"))
    chains, length, count = array.shape
    names = [f"x[{i + 1}]" for i in range(count)] if variables is None else variables
    if len(names) != count:
        raise InputError(f"there are {len(names)} names for the {count} variables of the draws")
    scores = NormalScores(chains * (length - length % 2))
    step = max(DRAWS_PER_TASK // (chains * length), 1)

    def describe(first: int) -> list[Summary]:
        chosen = range(first, min(first + step, count))
        return [_describe(names[i], np.ascontiguousarray(array[:, :, i]), scores) for i in chosen]

    parts = ordered_map(describe, range(0, count, step), threads)
    return [row for part in parts for row in part]


def rhat(draws: ArrayLike) -> float:
    """The larger of the rank-normalised split R-hats of the draws and of the folded draws."""
    return _summarize_one(draws).rhat


def ess_bulk(draws: ArrayLike) -> float:
    """The effective sample size of the rank-normalised split chains."""
    return _summarize_one(draws).ess_bulk


def ess_tail(draws: ArrayLike) -> float:
    """The smaller of the effective sample sizes for the 5% and 95% quantiles."""
    return _summarize_one(draws).ess_tail


def mcse_mean(draws: ArrayLike) -> float:
    """The Monte Carlo standard error of the mean."""
    return _summarize_one(draws).mcse_mean


def ess_mean(draws: ArrayLike) -> float:
    """The effective sample size for the mean: of the split chains, without ranking."""
    row = _summarize_one(draws)
    return (row.sd / row.mcse_mean) ** 2


def rhat_basic(draws: ArrayLike) -> float:
    """The split R-hat without ranking or folding."""
    row = _summarize_one(draws)
    if math.isnan(row.rhat):
        return math.nan
    return Mixing(_split((_as_draws(draws, ("chains", "n")) - row.mean) / row.sd)).rhat()


def _summarize_one(draws: ArrayLike) -> Summary:
    return summarize(_as_draws(draws, ("chains", "n"))[:, :, None])[0]


def _as_draws(draws: ArrayLike, axes: tuple[str, ...]) -> Array:
    try:
        array = np.asarray(draws, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"the draws must be numbers, in chains of one length: {error}") from None
    if array.ndim != len(axes) or array.size == 0:
        raise InputError(f"the draws must have shape ({', '.join(axes)}), not {array.shape}")
    return array


def _describe(name: str, draws: Array, scores: NormalScores) -> Summary:
    low, high = float(draws.min()), float(draws.max())
    if not (math.isfinite(low) and math.isfinite(high)):
        return Summary(name)
    if low == high:
        return Summary(name, low, 0.0 if draws.size > 1 else math.nan, low, low, low)
    largest = max(-low, high)
    if 1e-100 < largest < 1e100:
        return _describe_varying(name, draws, scores)
    # Squares would leave the range of doubles. Dividing by a power of two is exact.
    unit = 2.0 ** (math.frexp(largest)[1] - 1)
    row = _describe_varying(name, draws / unit, scores)
    in_units = ("mean", "sd", *QUANTILES, "mcse_mean")
    return row._replace(**{field: getattr(row, field) * unit for field in in_units})


def _describe_varying(name: str, draws: Array, scores: NormalScores) -> Summary:
    mean = float(draws.sum()) / draws.size
    centred = draws - mean
    sd = math.sqrt(np.einsum("ij,ij", centred, centred) / (draws.size - 1))
    if draws.shape[1] < FEWEST_DRAWS:
        low, median, high = _quantiles(np.sort(draws, axis=None))
        return Summary(name, mean, sd, low, median, high)

    halves = _split(draws)
    ordered, order = sort_with_order(halves.ravel())
    every_draw = ordered if halves.size == draws.size else np.sort(draws, axis=None)
    low, median, high = _quantiles(every_draw)
    mcse = sd / math.sqrt(Mixing(_split(centred)).effective_size())
    tail_size = _tail_size(halves, every_draw)
    folded = Mixing(scores.of_distances(ordered, order, median).reshape(halves.shape)).rhat()
    bulk = Mixing(scores.of(ordered, order).reshape(halves.shape))
    worst = float(np.fmax(bulk.rhat(), folded))
    return Summary(name, mean, sd, low, median, high, mcse, bulk.effective_size(), tail_size, worst)


def _quantiles(ordered: Array) -> list[float]:
    return [quantile(ordered, probability) for probability in QUANTILES.values()]


def _tail_size(halves: Array, ordered: Array) -> float:
    lower, upper = (
        Mixing((halves <= quantile(ordered, probability)).astype(float)).effective_size()
        for probability in (0.05, 0.95)
    )
    return float(np.minimum(lower, upper))


def _split(draws: Array) -> Array:
    """Each chain as two, without the middle draw of an odd number."""
    half = draws.shape[1] // 2
    if draws.shape[1] % 2:
        draws = np.delete(draws, half, axis=1)
    return np.ascontiguousarray(draws).reshape(-1, half)
