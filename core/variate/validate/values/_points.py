"""Arguments on which to try another implementation of a law, chosen where they tend to fail."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from variate._random.streams import generator, resolve_seed
from variate._support.arguments import switch, whole_number
from variate._support.frozen import Unfrozen
from variate._support.progress import tracked
from variate._support.wording import listed
from variate.errors import InputError, VariateError
from variate.univariate.base import Parameter, ScalarLaw

MOST_POINTS = 10**6
MOST_REFUSALS = 1000  # Laws in a row, after which the fixed parameters are taken to allow none.
# The kind of size that the parameters have. An "edge" is a value at which methods change or
# formulas degenerate. A round of them starts with the plainest, so that few points show it too.
KINDS = ("ordinary", "large", "small", "edge", "ordinary", "mixed")
SIZES = {"ordinary": (0.5, 50.0), "large": (100.0, 1e5), "small": (1e-3, 0.5)}
EDGES = (0.0, 0.0, 0.5, 1.0, 2.0)
LARGEST_DIM = 20  # The cost of a law of roots grows quickly with it.
LONGEST_VECTOR = 6
# Each law gets a point in each tail for each of these ranges of -log10 of the tail.
DEPTHS = ((0.3, 1.5), (1.5, 8.0), (8.0, 30.0))
FAR_DEPTH = (30.0, 290.0)  # And one in either tail, which is still a normal double.
SHARE_AT_AN_END = 0.1  # Of the laws, that are also asked at an end of their support.


def hard_points(
    law: Unfrozen[ScalarLaw],
    n: int = 1000,
    *,
    quantiles: bool = False,
    seed: int = 1,
    **fixed: Any,
) -> dict[str, Any]:
    """Arguments where implementations fail: both tails, large and small parameters, and the edges.

    We can answer every row. More rows for the same seed start with the same ones.

    Parameters
    ----------
    law : law
        Such as `variate.ncbeta`.
    n : int
        How many rows.
    quantiles : bool
        Give probabilities `p`, for a ppf or isf, in place of points `x`.
    seed : int
    **fixed
        Parameters that are to be the same in every row.

    Returns
    -------
    dict
        A column for `x` or `p`, and one for each parameter. A vector's is a list of tuples.

    Examples
    --------
    >>> from variate import ncx2
    >>> {name: len(column) for name, column in hard_points(ncx2, 50, df=3).items()}
    {'x': 50, 'df': 50, 'ncp': 50}
    """
    if not (isinstance(law, Unfrozen) and issubclass(law.frozen, ScalarLaw)):
        raise InputError("`law` must be a scalar law without its parameters, such as ncx2")
    n, quantiles = whole_number("`n`", n, 1, MOST_POINTS), switch("`quantiles`", quantiles)
    parameters = {each.name: each for each in law.frozen.parameters}
    if unknown := [name for name in fixed if name not in parameters]:
        raise InputError(f"the law has no parameter {unknown[0]}, only {listed(list(parameters))}")
    fixed = {name: _one_value(parameters[name], value) for name, value in fixed.items()}
    rows: list[dict[str, Any]] = []
    with tracked("points", n) as advance:
        for batch in _batches(law, fixed, quantiles, generator(resolve_seed(seed))):
            rows += batch
            advance(len(batch))
            if len(rows) >= n:
                break
    columns: dict[str, Any] = {}
    for name, first in rows[0].items():
        column = [row[name] for row in rows[:n]]
        if isinstance(first, bool):
            columns[name] = first
        else:
            columns[name] = column if isinstance(first, tuple) else np.array(column)
    return columns


def _one_value(parameter: Parameter, value: Any) -> Any:
    checked = parameter.checked(value)
    if isinstance(checked, np.ndarray):
        raise InputError(f"`{parameter.name}` must be one number, not several")
    return checked


def _batches(
    law: Unfrozen[ScalarLaw], fixed: Mapping[str, Any], quantiles: bool, rng: Generator
) -> Iterator[list[dict[str, Any]]]:
    """The rows of one law after another."""
    refusals, done = 0, 0
    while True:
        # A kind that these parameters cannot have is given up after some tries.
        kind = KINDS[(done + refusals // 20) % len(KINDS)]
        settings = _settings(law.frozen.parameters, fixed, kind, rng)
        try:
            frozen = law(**settings)
            points = _probabilities(frozen, rng) if quantiles else _points(frozen, rng)
        except VariateError:
            refusals += 1
            if refusals > MOST_REFUSALS:
                raise
            continue
        refusals, done = 0, done + 1
        yield [{"p" if quantiles else "x": point, **settings} for point in points]


def _settings(
    parameters: tuple[Parameter, ...], fixed: Mapping[str, Any], kind: str, rng: Generator
) -> dict[str, Any]:
    lengths = [len(value) for value in fixed.values() if isinstance(value, tuple)]
    length = (
        max(lengths, default=1) if max(lengths, default=1) > 1 else rng.integers(LONGEST_VECTOR) + 1
    )
    settings: dict[str, Any] = {}
    for parameter in parameters:
        if parameter.name in fixed:
            settings[parameter.name] = fixed[parameter.name]
        elif parameter.vector:
            settings[parameter.name] = tuple(_value(parameter, kind, rng) for _ in range(length))
        elif not parameter.switch:
            settings[parameter.name] = _value(parameter, kind, rng)
    return settings


def _value(parameter: Parameter, kind: str, rng: Generator) -> float:
    """Of three digits, and nearly always in the parameter's range."""
    if kind == "mixed":
        kind = KINDS[rng.integers(4)]
    edges = [edge for edge in (*EDGES, parameter.least) if _is_a_plain_edge(parameter, edge)]
    if kind == "edge" and edges and rng.random() < 2 / 3:
        return float(rng.choice(edges))
    least, most = SIZES.get(kind, SIZES["ordinary"])
    size = float(f"{math.exp(rng.uniform(math.log(least), math.log(most))):.3g}")
    if parameter.whole:
        size = max(parameter.least, 0) + math.floor(size)
        if parameter.name == "dim":
            size = min(size, int(rng.integers(LARGEST_DIM)) + 1)
        return float(size)
    if parameter.most <= 1:  # Such as a correlation, which is large when it is near 1.
        size = round(size / (size + 5), 6)
    elif parameter.name == "ncp" and parameter.least < 0:  # That of t, which enters squared.
        size = float(f"{math.sqrt(size):.3g}")
    return -size if parameter.least < 0 and rng.random() < 1 / 3 else size


def _is_a_plain_edge(parameter: Parameter, value: float) -> bool:
    """Not one that only we allow, such as a df of 0, nor a limit that only our method has."""
    return value != parameter.also and parameter.allows(value) and (value == 0 or 0.5 <= value < 10)


def _tails(rng: Generator) -> tuple[list[float], list[float]]:
    """Probabilities in the lower tail, and in the upper one."""
    lower, upper = ([10 ** -rng.uniform(*depth) for depth in DEPTHS] for _ in range(2))
    (lower if rng.random() < 0.5 else upper).append(10 ** -rng.uniform(*FAR_DEPTH))
    return lower, upper


def _points(law: ScalarLaw, rng: Generator) -> list[float]:
    lower, upper = _tails(rng)
    lowest, highest = law.support()
    quantiles = [*law.ppf(lower, threads=1).tolist(), *law.isf(upper, threads=1).tolist()]
    points = [x for x in dict.fromkeys(quantiles) if lowest < x < highest and _is_normal(x)]
    ends = [end for end in (lowest, highest) if math.isfinite(end)]
    if ends and rng.random() < SHARE_AT_AN_END:
        points.append(float(rng.choice(ends)))
    if not points:
        raise InputError("these parameters put the whole law beyond the doubles")
    for verb in (law.cdf, law.sf, law.pdf):  # Raises for a law that we cannot answer.
        verb(points, threads=1)
    return points


def _probabilities(law: ScalarLaw, rng: Generator) -> list[float]:
    """Those whose quantiles are normal doubles, from both ends."""
    lower, upper = _tails(rng)
    candidates = [float(f"{p:.3g}") for p in lower] + [1 - float(f"{p:.3g}") for p in upper[:2]]
    ends = zip(law.ppf(candidates, threads=1), law.isf(candidates, threads=1), strict=True)
    chosen = [p for p, pair in zip(candidates, ends, strict=True) if all(map(_is_normal, pair))]
    if not chosen:
        raise InputError("these parameters put the whole law beyond the doubles")
    return chosen


def _is_normal(value: float) -> bool:
    """Whether it is safely among the doubles that have all their digits."""
    return 1e-290 < abs(value) < 1e290
