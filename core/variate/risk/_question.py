"""What is asked about a portfolio, and the variables that answer it."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from variate._support.arrays import Array
from variate.diagnostics import Summary
from variate.errors import InputError
from variate.gibbs.parts import Quantity, select

FILTERED, NORMAL = MODELS = "filtered", "normal"
MEASURES = "volatility", "VaR", "ES"
MOMENTS = "mean", "sd"


class Question(NamedTuple):
    """The assets that are held, and no others, in the rows where any of them has a return."""

    returns: Array
    weights: Array
    level: float
    horizon: int
    is_log: bool  # Whether these are log returns, which are not yet gains and losses of money.
    dates: Sequence[str] | None


def risk_quantities(assets: Sequence[str]) -> list[Quantity]:
    by_asset = [Quantity(name, {"asset": assets}) for name in ("weight", "contribution")]
    return [*map(Quantity, MEASURES), *by_asset]


def risk_variables(assets: Sequence[str]) -> list[str]:
    return [name for quantity in risk_quantities(assets) for name in quantity.variables()]


def chooser(
    assets: Sequence[str], patterns: str | Sequence[str] | None
) -> Callable[[list[Summary]], list[Summary]]:
    """A function that keeps the rows that `patterns` name. Bad patterns are refused at once."""
    if patterns is None:
        return list
    places = select(risk_quantities(assets), patterns)
    return lambda summary: [summary[place] for place in places]


def check_level(level: float) -> None:
    if not (hasattr(level, "__float__") and 0.5 <= level < 1):
        raise InputError(f"`level` must be from 0.5 to below 1, such as 0.99, not {level}")


def estimate(row: Summary) -> float:
    """The figure to report for a variable.

    Parameters
    ----------
    row : Summary

    Returns
    -------
    float
        Its mean, or if it has none, its median.

    Examples
    --------
    >>> estimate(Summary("VaR", mean=math.inf, q50=0.03))
    0.03
    """
    return row.mean if math.isfinite(row.mean) else row.q50
