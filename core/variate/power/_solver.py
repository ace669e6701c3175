"""One solver for every design: of size, effect, power and alpha, find the one left out."""

import math
from typing import Any

from variate._kernels.special.normal import normal_cdf
from variate._support.arguments import whole_number
from variate._support.arrays import ArrayLike
from variate._support.rounds import NUMBER, Numbers, Search, broadcast, each, finish, finish_all
from variate.errors import InputError, NoSolutionError
from variate.power._answer import Answer
from variate.power._checks import share
from variate.power._design import Design, Outcome
from variate.power._searches import alpha_search, effect_search, size_search

DEFAULT_ALPHA = 0.05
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
        Its numbers are arrays if any argument is one. The arguments broadcast together.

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
    question = Question(design, size, effect, power, alpha, dropout)
    if question.is_single:
        return question.answer()
    answer, failures = question.answers()
    if failures:
        raise NoSolutionError(failures[min(failures)], min(failures))
    return answer


class Question:
    """The arguments of `solve`, completed from the design. `unknown` names the one to find."""

    def __init__(
        self, design: Design, size: Any, effect: Any, power: Any, alpha: Any, dropout: float | None
    ) -> None:
        if design.effect is not None or design.size is not None:
            size, effect = _own(design, "size", size), _own(design, "effect", effect)
        missing = (size is None) + (effect is None) + (power is None)
        if missing > 1 or (missing == 0 and alpha is not None):
            raise InputError(_what_to_give(design))
        if missing == 0:
            self.unknown = "alpha"
        else:
            self.unknown = "size" if size is None else "effect" if effect is None else "power"
            alpha = DEFAULT_ALPHA if alpha is None else alpha
        self.design = design
        self.given: tuple[Any, ...] = size, effect, power, alpha
        self.dropout = dropout if dropout is None else share("dropout", dropout)
        self.is_single = (
            isinstance(size, SINGLE)
            and isinstance(effect, SINGLE)
            and isinstance(power, SINGLE)
            and isinstance(alpha, SINGLE)
        )

    def answer(self) -> Answer:
        """The answer for single numbers, without NumPy."""
        design, (size, effect, power, alpha) = self.design, self.given
        _check(design, size, effect, power, alpha)
        if size is None:  # The commonest question, which keeps its trials to spare a last one.
            tried: dict[float, Outcome] = {}

            def power_at(size: int) -> float:
                tried[size] = outcome = design.outcome(size, effect, alpha)
                return outcome.power  # type: ignore[no-any-return]

            size = finish(size_search(design, effect, power, alpha), power_at)
            outcome = tried[size]
        else:
            known = int(size), effect, alpha
            if self.unknown != "power":
                search = self._search(*known[:2], power, alpha)
                found = finish(search, lambda x: design.outcome(*self._with(x, *known)).power)
                known = self._with(found, *known)
            size, effect, alpha = known
            outcome = design.outcome(*known)
        if not (outcome.power >= 0 and abs(outcome.critical or 0) < math.inf):
            raise _out_of_range(design, size)
        return self._record(size, float(effect), power, alpha, outcome)

    def answers(self) -> tuple[Answer, dict[int, str]]:
        """The answers for arrays, and why each row that has none failed. Such rows hold filler."""
        import numpy as np

        design, shaped = self.design, broadcast(*self.given)
        shape = next(column.shape for column in shaped if column is not None)
        if not shape:
            self.given = tuple(None if column is None else float(column) for column in shaped)
            return self.answer(), {}
        flat: list[Any] = [column if column is None else column.flatten() for column in shaped]
        size, effect, power, alpha = flat
        _check_rows(design, size, effect, power, alpha)
        known: tuple[Any, ...] = size if size is None else size.astype(np.int64), effect, alpha
        failures: dict[int, str] = {}

        def powers(points: Any, rows: Any) -> Any:
            columns = (column if column is None else column[rows] for column in known)
            return design.outcome(*self._with(points, *columns)).power

        with np.errstate(over="ignore"):
            if self.unknown != "power":
                given = (known[0], effect, power, alpha)
                lists = ([None] * len(power) if c is None else c.tolist() for c in given)
                found, failures = finish_all(map(self._search, *lists), powers)
                found[list(failures)] = {"size": design.smallest, "effect": 0}.get(self.unknown, -1)
                known = self._with(found.astype(np.int64) if size is None else found, *known)
            outcome = design.outcome(*known)
        critical = 0 if outcome.critical is None else outcome.critical
        for row in np.flatnonzero(~np.isfinite(outcome.power + critical)).tolist():
            if row not in failures:
                raise _out_of_range(design, known[0][row], row)
        answer = self._record(known[0], known[1], power, known[2], outcome)
        numbers: dict[str, Any] = {
            name: np.array(np.broadcast_to(value, len(known[0]))).reshape(shape)
            for name, value in answer._asdict().items()
            if value is not None and name not in ("solved", "dropout", "design")
        }
        return answer._replace(**numbers), failures

    def unanswered(self) -> Answer:
        """What is known of a question that has no solution."""
        size, effect, power, alpha = self.given
        sizes = (size, None) if self.design.size_name == "n" else (None, size)
        numbers = *sizes, effect, None, alpha, None, None, None, None
        return Answer._make((*numbers, self._solved, power, self.dropout, self.design))

    @property
    def _solved(self) -> str:
        return self.design.size_name if self.unknown == "size" else self.unknown

    def _search(self, size: int, effect: float, power: float, alpha: float) -> Search:
        if self.unknown == "size":
            return size_search(self.design, effect, power, alpha)
        if self.unknown == "effect":
            return effect_search(self.design, size, power, alpha)
        return alpha_search(self.design, power)

    def _with(self, point: Numbers, *known: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """The size, effect and alpha, with the unknown one at this point of its search."""
        size, effect, alpha = known
        if self.unknown == "size":
            return point, effect, alpha
        if self.unknown == "effect":
            return size, self.design.scale.effect(abs(point)), alpha
        return size, effect, each(normal_cdf, point)

    def _record(
        self, size: Numbers, effect: Numbers, target: Numbers, alpha: Numbers, outcome: Outcome
    ) -> Answer:
        design = self.design
        n, total = -(-size // design.cells), design.allocation.total(size)
        power, ncp, df1, df2, critical = outcome
        effect = design.realised_effect(size, effect)
        numbers = n, total, effect, power, alpha, ncp, df1, df2, critical
        return Answer._make((*numbers, self._solved, target, self.dropout, design))


def _own(design: Design, name: str, given: Any) -> Any:
    own = getattr(design, name)
    if own is not None and given is not None:
        raise InputError(f"this design's own arguments fix its {name}, so do not give another")
    return given if own is None else own


def _what_to_give(design: Design) -> str:
    if design.size is not None:
        return "the size and effect are fixed, so give `alpha` to find the power, or else `power`"
    if design.effect is not None:
        return f"give `{design.size_name}` or `power` to find the other, or both to find alpha"
    names = f"`{design.size_name}`, `{design.effect_name}` and `power`"
    return f"give two of {names} to find the third, or all three to find alpha"


def _check(design: Design, size: Any, effect: Any, power: Any, alpha: Any) -> None:
    if size is not None:
        whole_number(f"`{design.size_name}`", size, design.smallest, design.largest)
    if effect is not None:
        if not math.isfinite(effect):
            raise InputError(f"`{design.effect_name}` must be finite, not {effect}")
        design.scale.check(effect)
    if power is not None and not 0 < power < 1:
        raise InputError(f"`power` must lie strictly between 0 and 1, not {power:.15g}")
    most = 0.5 if design.shows_equivalence else 1
    if alpha is not None and not 0 < alpha < most:
        raise InputError(f"`alpha` must lie strictly between 0 and {most}, not {alpha:.15g}")


def _check_rows(design: Design, *columns: Any) -> None:
    """Each value must lie in a range, so the extremes and the first fractional size tell all."""
    filled = [column for column in columns if column is not None and len(column)]
    suspects = {int(row) for column in filled for row in (column.argmin(), column.argmax())}
    if filled and columns[0] is not None:
        suspects.add(int((columns[0] != columns[0].round()).argmax()))
    for row in sorted(suspects):
        try:
            _check(design, *(None if column is None else float(column[row]) for column in columns))
        except InputError as error:
            raise InputError(error.reason, row) from None


def _out_of_range(design: Design, size: int, row: int | None = None) -> InputError:
    return InputError(
        f"at {design.size_name} = {size}, the critical value or the noncentrality lies outside "
        "the supported range; use a less extreme alpha or effect",
        row,
    )
