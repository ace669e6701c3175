"""An answer for every combination of a design's settings and of the question's values."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product, repeat
from typing import Any, NamedTuple

from variate.errors import InputError, NoSolutionError
from variate.power._answer import Answer
from variate.power._design import Design
from variate.power._question import pose
from variate.power._solver import solve_arrays, solve_one

MOST_ROWS = 1_000_000
FEW = 10_000  # Solving this many rows one by one loses as much time as importing NumPy takes.


class GridRow(NamedTuple):
    """One combination in a grid.

    Attributes
    ----------
    settings : dict
        The arguments that made this row's design.
    answer : Answer
        If there is a `problem`, it holds only what was given.
    problem : str or None
        Why this row has no solution.

    Examples
    --------
    >>> from variate.power import anova
    >>> grid(anova, groups=[3], effect=0.25, power=0.8)[0].record()["total"]
    159
    """

    settings: dict[str, Any]
    answer: Answer
    problem: str | None = None

    def record(self) -> dict[str, Any]:
        """The settings and the answer as plain values, such as a data frame takes."""
        answer = self.answer
        if answer.solved in ("n", "total"):
            return {**self.settings, "target_power": answer.target, **answer.record()}
        return self.settings | answer.record()


def grid(
    design: Design | Callable[..., Design],
    /,
    *,
    size: Any = None,
    effect: Any = None,
    power: Any = None,
    alpha: Any = None,
    dropout: Any = None,
    **settings: Any,
) -> list[GridRow]:
    """Solve every combination of the values given, and keep going past rows with no solution.

    Parameters
    ----------
    design : Design or callable
        A design, or a function that makes one from the `settings`, such as `anova`. Fix an
        argument that is itself a list, such as the means, with ``functools.partial``.
    size, effect, power, alpha, dropout : float or sequence, optional
        As for `solve`.
    **settings : object or sequence
        The values to try for each of the function's arguments.

    Returns
    -------
    list of GridRow
        The settings vary slowest, and then dropout, effect, alpha, power and size. There may be
        up to a million rows.

    Examples
    --------
    >>> from variate.power import anova
    >>> rows = grid(anova, groups=[3, 4], effect=0.25, power=[0.8, 0.9])
    >>> [row.answer.n for row in rows]
    [53, 69, 45, 58]
    """
    variants = [_values(values) for values in settings.values()]
    dropouts, *axes = map(_values, (dropout, effect, alpha, power, size))
    count = math.prod(map(len, (*variants, dropouts, *axes)))
    if count > MOST_ROWS:
        raise InputError(f"the values make {count:,} combinations; the limit is {MOST_ROWS:,}")
    if isinstance(design, Design) and settings:
        raise InputError("to vary settings, give the function that makes the design")
    in_bulk = count > FEW and math.prod(map(len, axes)) > 50  # Arrays repay some fifty rows.
    rows: list[GridRow] = []
    for values in product(*variants) if count else ():
        given = dict(zip(settings, values, strict=True))
        made = design if isinstance(design, Design) else design(**given)
        for share in dropouts:
            rows += (_together if in_bulk else _one_by_one)(given, made, axes, share)
    return rows


def _values(axis: Any) -> Sequence[Any]:
    if hasattr(axis, "tolist"):
        axis = axis.tolist()
    return [axis] if isinstance(axis, str) or not hasattr(axis, "__iter__") else list(axis)


def _one_by_one(
    settings: dict[str, Any], design: Design, axes: Sequence[Any], dropout: float | None
) -> Iterator[GridRow]:
    for effect, alpha, power, size in product(*axes):
        question = pose(design, size, effect, power, alpha, dropout)
        try:
            yield GridRow(settings, solve_one(question))
        except NoSolutionError as error:
            yield GridRow(settings, question.unanswered(), error.reason)


def _together(
    settings: dict[str, Any], design: Design, axes: Sequence[Any], dropout: float | None
) -> list[GridRow]:
    import numpy as np

    # Each axis gets a dimension of its own, and broadcasting makes the combinations.
    effect, alpha, power, size = (
        None if axis[0] is None else np.reshape(axis, (-1, *[1] * (3 - place)))
        for place, axis in enumerate(axes)
    )
    answers, failures = solve_arrays(pose(design, size, effect, power, alpha, dropout))
    columns = (
        field.ravel().tolist() if isinstance(field, np.ndarray) else repeat(field)
        for field in answers
    )
    found = map(Answer._make, zip(*columns, strict=False))
    rows = list(map(GridRow._make, zip(repeat(settings), found, repeat(None))))
    for row, (effect, alpha, power, size) in enumerate(product(*axes) if failures else ()):
        if row in failures:
            question = pose(design, size, effect, power, alpha, dropout)
            rows[row] = GridRow(settings, question.unanswered(), failures[row])
    return rows
