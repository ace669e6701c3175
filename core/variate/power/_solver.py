"""One solver for every design: of size, effect, power and alpha, find the one left out."""

import math
from functools import partial
from typing import Any

from variate._support.arguments import NUMBER
from variate._support.arrays import ArrayLike
from variate._support.broadcasting import broadcast
from variate._support.rounds import finish, finish_all
from variate.errors import InputError, NoSolutionError, at_row
from variate.power._answer import Answer
from variate.power._design import Design, Outcome
from variate.power._question import PowerQuestion, pose
from variate.power._searches import SEARCHES

SINGLE = (*NUMBER, type(None))


def solve(
    design: Design,
    *,
    size: ArrayLike | None = None,
    effect: ArrayLike | None = None,
    power: ArrayLike | None = None,
    alpha: ArrayLike | None = None,
    dropout: float | None = None,
) -> Answer:
    """Give two of size, effect and power to find the third, or all three to find alpha.

    Parameters
    ----------
    design : Design
        The study, such as ``ttest("two")``. One that is given means has its effect already.
    size : int or array_like, optional
        The first group's size or the total, as ``design.size_name`` says. A solved size is the
        smallest legal one that reaches the power.
    effect : float or array_like, optional
        In the units that ``design.effect_name`` names.
    power : float or array_like, optional
        The chance that the test rejects.
    alpha : float or array_like, optional
        The significance level, by default 0.05. A solved alpha must be below 0.5.
    dropout : float, optional
        The share of subjects expected to leave, which sets the answer's `enrolled`.

    Returns
    -------
    Answer
        Its numbers are arrays if any argument is one. The arguments broadcast together, and
        labelled ones are put in the order of the first.

    Raises
    ------
    NoSolutionError
        If nothing reaches the power. `grid` keeps the rows that do have an answer.

    Examples
    --------
    >>> from variate.power import ttest
    >>> solve(ttest("two"), effect=0.5, power=0.8).n
    64
    >>> solve(ttest("two"), effect=[0.2, 0.5, 0.8], power=0.8).n.tolist()
    [394, 64, 26]
    """
    question = pose(design, size, effect, power, alpha, dropout)
    if (
        isinstance(size, SINGLE)
        and isinstance(effect, SINGLE)
        and isinstance(power, SINGLE)
        and isinstance(alpha, SINGLE)
    ):
        return solve_one(question)
    answer, failures = solve_arrays(question)
    if failures:
        raise NoSolutionError(failures[min(failures)], min(failures))
    return answer


def solve_one(question: PowerQuestion) -> Answer:
    """The answer for single numbers, without NumPy."""
    question.check()
    design, point = question.design, None
    tried: dict[float | None, Outcome] = {}

    def power_at(point: float) -> Any:
        tried[point] = outcome = design.outcome(*question.study(point))
        return outcome.power

    if isinstance(question.size, float):
        question = question._replace(size=int(question.size))
    if question.unknown != "power":
        point = finish(SEARCHES[question.unknown](design, *question[:4]), power_at)
    size, effect, alpha = question.study(point)
    outcome = tried.get(point) or design.outcome(size, effect, alpha)
    if not math.isfinite(outcome.power + (outcome.critical or 0)):
        raise _out_of_range(design, size)
    return question.answer(size, float(effect), alpha, outcome)


def solve_arrays(question: PowerQuestion) -> tuple[Answer, dict[int, str]]:
    """The answers, and why each row that has none failed. Such a row's numbers mean nothing."""
    import numpy as np

    size, effect, power, alpha, *rest = question
    columns = broadcast(size=size, effect=effect, power=power, alpha=alpha)
    question = PowerQuestion._make((*columns, *rest))
    shape = next(column.shape for column in columns if column is not None)
    if not shape:  # NumPy's own scalars.
        return solve_one(question.converted(float)), {}
    question = question.converted(np.ndarray.flatten)
    _check_extremes(question)
    if question.size is not None:
        question = question._replace(size=question.size.astype(np.int64))
    with np.errstate(over="ignore"):
        points, failures = (None, {}) if question.unknown == "power" else _search_rows(question)
        size, effect, alpha = question.study(points)
        outcome = question.design.outcome(size, effect, alpha)
    critical = 0 if outcome.critical is None else outcome.critical
    for row in np.flatnonzero(~np.isfinite(outcome.power + critical)).tolist():
        if row not in failures:
            raise _out_of_range(question.design, size[row], row)
    answer = question.answer(size, effect, alpha, outcome)
    shaped: dict[str, Any] = {
        name: np.array(np.broadcast_to(value, size.shape)).reshape(shape)
        for name, value in answer._asdict().items()
        if value is not None and name not in ("solved", "dropout", "design")
    }
    return answer._replace(**shaped), failures


def _search_rows(question: PowerQuestion) -> tuple[Any, dict[int, str]]:
    """Where each row's search ends. A row that fails gets a point at which the design is valid."""
    design, unknown = question.design, question.unknown
    blank = [None] * len(question.power)
    rows = (blank if column is None else column.tolist() for column in question[:4])
    points, failures = finish_all(
        map(partial(SEARCHES[unknown], design), *rows),
        lambda trials, index: design.outcome(*question.rows(index).study(trials)).power,
    )
    points[list(failures)] = {"size": design.smallest, "effect": 0, "alpha": -1}[unknown]
    return points.astype("int64") if unknown == "size" else points, failures


def _check_extremes(question: PowerQuestion) -> None:
    """Each value must lie in a range, so the extremes and the first fractional size tell all."""
    columns = [column for column in question[:4] if column is not None and len(column)]
    if columns and question.size is not None:
        columns.append(question.size != question.size.round())
    for row in sorted({int(end) for c in columns for end in (c.argmin(), c.argmax())}):
        with at_row(row):
            question.rows(row).converted(float).check()


def _out_of_range(design: Design, size: int, row: int | None = None) -> InputError:
    return InputError(
        f"at {design.size_name} = {size}, the critical value or the noncentrality lies outside "
        "the supported range; use a less extreme alpha or effect",
        row,
    )
