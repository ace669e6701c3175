"""An answer for every combination of a design's settings and of the question's values."""

import math
from collections.abc import Callable, Sequence
from itertools import islice, product, repeat
from typing import Any, NamedTuple

from variate._support.arguments import probability
from variate._support.progress import tracked
from variate._support.rounds import ROWS_AT_ONCE
from variate.errors import InputError, VariateError
from variate.power._answer import Answer
from variate.power._design import Design
from variate.power._question import PowerQuestion, pose
from variate.power._solver import solve_arrays, solve_one

MOST_ROWS = 1_000_000
FEW = 10_000  # Solving this many rows one by one loses as much time as importing NumPy takes.
LEAST_FOR_ARRAYS = 50  # Rows of one design.


class GridRow(NamedTuple):
    """One combination in a grid.

    Attributes
    ----------
    settings : dict
        The arguments that made this row's design.
    answer : Answer
        If there is a `problem`, it holds only what was given.
    problem : str or None
        Why this row has no solution, or is impossible.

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
        target = {"target_power": answer.target} if answer.solved in ("n", "total") else {}
        record = self.settings | target | answer.record()
        return record | self.settings if self.problem else record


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
    """Solve every combination of the values given, and keep going past rows that have no answer.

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

    Raises
    ------
    InputError
        If every row is impossible, or a power or an alpha is no probability.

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
    if not count:
        return []
    for name, values in zip(("`alpha`", "`power`"), axes[1:3], strict=True):
        for value in values:
            if value is not None:
                probability(name, value)
    in_bulk = count > FEW and math.prod(map(len, axes)) > LEAST_FOR_ARRAYS
    every_setting = [dict(zip(settings, values, strict=True)) for values in product(*variants)]
    designs = [_design_or_fault(design, given) for given in every_setting]
    possible = next((each for each in designs if not isinstance(each, InputError)), None)
    if possible is None:
        raise designs[0]  # type: ignore[misc]
    rows: list[GridRow] = []
    faults: list[InputError] = []
    with tracked("rows", count) as advance:
        for (given, made), share in product(zip(every_setting, designs, strict=True), dropouts):
            cells = product(*axes)
            while piece := list(islice(cells, ROWS_AT_ONCE if in_bulk else 1)):
                if isinstance(made, InputError):
                    faults += [made] * len(piece)
                    rows += (_without_design(given, possible, cell, share, made) for cell in piece)
                elif in_bulk and (together := _together(given, made, piece, share)):
                    rows += together
                else:
                    rows += (_alone(given, _posed(made, cell, share), faults) for cell in piece)
                advance(len(piece))
    if len(faults) == count:
        raise faults[0]
    return rows


def _values(axis: Any) -> Sequence[Any]:
    if hasattr(axis, "tolist"):
        axis = axis.tolist()
    return [axis] if isinstance(axis, str) or not hasattr(axis, "__iter__") else list(axis)


def _design_or_fault(design: Any, settings: dict[str, Any]) -> Design | InputError:
    try:
        made: Design = design if isinstance(design, Design) else design(**settings)
    except InputError as fault:
        return fault
    return made


def _posed(design: Design, cell: Sequence[Any], dropout: float | None) -> PowerQuestion:
    effect, alpha, power, size = cell
    return pose(design, size, effect, power, alpha, dropout)


def _alone(settings: dict[str, Any], question: PowerQuestion, faults: list[InputError]) -> GridRow:
    """One row. If it is impossible, and not just without a solution, that joins the `faults`."""
    try:
        return GridRow(settings, solve_one(question))
    except VariateError as error:
        if isinstance(error, InputError):
            faults.append(error)
        return GridRow(settings, question.unanswered(), error.reason)


def _without_design(
    settings: dict[str, Any], other: Design, cell: Sequence[Any], dropout: Any, fault: InputError
) -> GridRow:
    """A row whose settings make no design. Another row's design gives its record the same keys."""
    answer = _posed(other, cell, dropout).unanswered()
    return GridRow(settings, answer._replace(effect=cell[0]), fault.reason)


def _together(
    settings: dict[str, Any], design: Design, cells: Sequence[Any], dropout: float | None
) -> list[GridRow]:
    """The rows from one call on arrays, or none if any of them is impossible."""
    import numpy as np

    columns = [None if column[0] is None else column for column in zip(*cells, strict=True)]
    try:
        answers, failures = solve_arrays(_posed(design, columns, dropout))
    except InputError:
        return []
    fields = (
        field.tolist() if isinstance(field, np.ndarray) else repeat(field) for field in answers
    )
    found = map(Answer._make, zip(*fields, strict=False))
    rows = list(map(GridRow._make, zip(repeat(settings), found, repeat(None))))
    for row, reason in failures.items():
        rows[row] = GridRow(settings, _posed(design, cells[row], dropout).unanswered(), reason)
    return rows
