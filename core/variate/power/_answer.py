"""A solved question."""

from typing import Any, NamedTuple

from variate._support.arguments import Numbers
from variate.power._allocation import as_fraction, scaled_up
from variate.power._design import Design


class Answer(NamedTuple):
    """The size, effect, power and alpha of a study. The numbers are arrays if the question's were.

    Attributes
    ----------
    n : int
        The first group's size. With given `sizes` it is the largest's, and where cells share a
        total it is the total over the cells, rounded up.
    total : int
        The size of the whole study.
    effect, power, alpha : float
        `power` is the one achieved, which at a solved size is a little above the `target`.
    ncp, df1, df2, critical : float or None
        Those of the statistic, where they apply. In a t test they are t's, on `df2`.
    solved : {"n", "total", "effect", "power", "alpha"}
        Which of them was found.
    target, dropout : float or None
        The power that was asked for, and the share of subjects expected to leave.
    design : Design

    Examples
    --------
    >>> from variate.power import solve, ttest
    >>> answer = solve(ttest("two", ratio=2), effect=0.5, power=0.8, dropout=0.1)
    >>> answer.sizes, answer.enrolled
    ((48, 96), 54)
    """

    n: Numbers
    total: Numbers
    effect: Numbers
    power: Numbers
    alpha: Numbers
    ncp: Numbers
    df1: Numbers
    df2: Numbers
    critical: Numbers
    solved: str
    target: Numbers
    dropout: float | None
    design: Design

    @property
    def size(self) -> Numbers:
        """`n` or `total`, whichever the design takes as its size."""
        return self.n if self.design.size_name == "n" else self.total

    @property
    def sizes(self) -> tuple[Numbers, ...]:
        """The size of each group."""
        return self.design.allocation.sizes(self.size)

    @property
    def enrolled(self) -> Numbers:
        """How many to enrol so that `size` remain after the dropout."""
        return self._before_dropout(self.size)

    @property
    def enrolled_total(self) -> Numbers:
        """How many to enrol in all, with each group rounded up by itself."""
        if self.design.allocation.equal:
            return self.design.allocation.total(self.enrolled)
        return sum(map(self._before_dropout, self.sizes))

    def _before_dropout(self, size: Numbers) -> Numbers:
        return scaled_up(size, 1 / (1 - as_fraction(self.dropout or 0)))

    def record(self) -> dict[str, Any]:
        """The answer as plain values, under the keys of the command's JSON."""
        n, total, effect, power, alpha, ncp, df1, df2, critical, solved, _, dropout, design = self
        record = {
            "n": n,
            "total": total,
            "effect": effect,
            "power": power,
            "alpha": alpha,
            "ncp": ncp,
            "df1": df1,
            "df2": df2,
            "critical": critical,
        }
        known = power is not None
        groups = design.allocation
        if not groups.equal and groups.groups == 2 and design.size is None:
            record["n2"] = self.sizes[1] if known else groups.n2
        elif not groups.equal:
            record["sizes"] = self.sizes if known else None
        if dropout is not None:
            record["dropout"] = dropout
            record["enrolled"] = self.enrolled if known else None
            record["enrolled_total"] = self.enrolled_total if known else None
        record["design"], record["alternative"] = design.name, design.alternative
        record["solved"], record["approximate"] = solved, design.approximation is not None
        return record
