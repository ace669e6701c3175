"""Many rows of a verb at once, for a law whose `_tails` gives those of whole columns.

Each function leaves NaN in the rows that it cannot answer, such as those outside the support.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from variate._kernels.layout import CHUNK
from variate._kernels.search.from_tails import probabilities_from_tails, quantiles_from_tails
from variate._support.arrays import Array
from variate.univariate._tails import Tail, quantile_score

BatchTails: TypeAlias = Callable[[list[Array]], Sequence[Any]]


def fill_probabilities(
    tails: BatchTails, bounds: Sequence[Any], verb: str, log: bool, columns: list[Array], out: Array
) -> None:
    """The cdf, sf or pdf. Each of the two `bounds` is a number or a column."""
    inside = (bounds[0] < columns[0]) & (columns[0] < bounds[1])
    if not inside.any():
        return
    uppers, log_tails, log_densities = tails(columns if inside.all() else _rows(columns, inside))
    if verb == "pdf":  # There is no complement to take.
        uppers, log_tails = np.zeros(len(log_tails)), log_densities
    values = np.array(log_tails, float)
    probabilities_from_tails(np.asarray(uppers, float), values, verb == "sf", log)
    out[inside] = values


def fill_quantiles(
    tails: BatchTails, laws: Sequence[Any], verb: str, log: bool, columns: list[Array], out: Array
) -> None:
    """The ppf or isf. The law of each row gives its search a line and a guess."""
    p, *parameters = columns
    needs_search = (-np.inf < p) & (p < 0) if log else (p > 0) & (p < 1)
    searched = np.flatnonzero(needs_search)
    for start in range(0, len(searched), CHUNK):
        rows = searched[start : start + CHUNK]
        scores = [quantile_score(verb, value, log) for value in p[rows].tolist()]
        own = [laws[row] for row in rows.tolist()]
        lines = {law: law._line() for law in dict.fromkeys(own)}
        guesses = [law._guess(score) for law, score in zip(own, scores, strict=True)]
        tried = _tails_of_trials(tails, _rows(parameters, rows))
        out[rows] = quantiles_from_tails(tried, [lines[law] for law in own], scores, guesses)


def _tails_of_trials(
    tails: BatchTails, parameters: list[Array]
) -> Callable[[list[int], list[float]], Iterable[Tail]]:
    def at(rows: list[int], points: list[float]) -> Iterable[Tail]:
        found = tails([np.array(points), *_rows(parameters, np.array(rows))])
        return zip(*(column.tolist() for column in found), strict=True)

    return at


def _rows(columns: list[Array], rows: Any) -> list[Array]:
    return [column[rows] for column in columns]
