"""An answer for every combination of a design's settings and of the question's values."""

import math
from collections.abc import Callable, Iterator, Sequence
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
ROWS_IN_A_STEP = 32  # Of the progress, when they are solved one by one.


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
    _, alphas, powers, _ = axes
    for name, values in (("`power`", powers), ("`alpha`", alphas)):
        for value in values:
            if value is not None:
                probability(name, value)
    combinations = [dict(zip(settings, values, strict=True)) for values in product(*variants)]
    in_bulk = count > FEW and math.prod(map(len, axes)) > LEAST_FOR_ARRAYS
    with tracked("rows", count) as advance:
        filled = _Rows(axes, in_bulk, advance)
        for given, made, fault in _designs(design, combinations):
            for share in dropouts:
                filled.add(given, made, share, fault)
    if len(filled.faults) == count:
        raise filled.faults[0]
    return filled.rows


def _values(axis: Any) -> Sequence[Any]:
    if hasattr(axis, "tolist"):
        axis = axis.tolist()
    return [axis] if isinstance(axis, str) or not hasattr(axis, "__iter__") else list(axis)


def _designs(
    design: Any, combinations: Sequence[dict[str, Any]]
) -> Iterator[tuple[dict[str, Any], Design, InputError | None]]:
    """The design of each combination of settings, or else why there is none.

    Another combination's design then stands in, so that every row's record has the same keys.
    """
    made: list[Any] = []
    for settings in combinations:
        try:
            made.append(design if isinstance(design, Design) else design(**settings))
        except InputError as fault:
            made.append(fault)
    stand_in = next((each for each in made if not isinstance(each, InputError)), None)
    if stand_in is None:
        raise made[0]
    for settings, each in zip(combinations, made, strict=True):
        yield (settings, stand_in, each) if isinstance(each, InputError) else (settings, each, None)


class _Rows:
    """A grid's rows so far, and the fault of each that is impossible and not just unsolved."""

    def __init__(
        self, axes: Sequence[Sequence[Any]], in_bulk: bool, advance: Callable[[float], None]
    ) -> None:
        self.axes, self.in_bulk, self.advance = axes, in_bulk, advance
        self.rows: list[GridRow] = []
        self.faults: list[InputError] = []

    def add(
        self, settings: dict[str, Any], design: Design, dropout: Any, fault: InputError | None
    ) -> None:
        """A row for each cell, which is a combination of effect, alpha, power and size."""
        cells = product(*self.axes)
        while piece := list(islice(cells, ROWS_AT_ONCE if self.in_bulk else ROWS_IN_A_STEP)):
            if fault:
                self.faults += [fault] * len(piece)
                unknown = (_posed(design, c, dropout)._replace(effect=c[0]) for c in piece)
                self.rows += (
                    GridRow(settings, each.unanswered(), fault.reason) for each in unknown
                )
            elif self.in_bulk and (together := _together(settings, design, piece, dropout)):
                self.rows += together
            else:
                self.rows += [self._alone(settings, _posed(design, c, dropout)) for c in piece]
            self.advance(len(piece))

    def _alone(self, settings: dict[str, Any], question: PowerQuestion) -> GridRow:
        try:
            return GridRow(settings, solve_one(question))
        except VariateError as error:
            if isinstance(error, InputError):
                self.faults.append(error)
            return GridRow(settings, question.unanswered(), error.reason)


def _posed(design: Design, cell: Sequence[Any], dropout: float | None) -> PowerQuestion:
    effect, alpha, power, size = cell
    return pose(design, size, effect, power, alpha, dropout)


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
