"""Which usual mistakes explain the values that differ from ours."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from variate._support.arrays import Array
from variate._support.frozen import Unfrozen
from variate.univariate.base import ScalarLaw
from variate.validate._digits import digits_and_place
from variate.validate._mistakes import wrong_parameters
from variate.validate.values._arguments import QUANTILES, TableOfArguments
from variate.validate.values._compare import relative_errors

LEAST_SHARE = 0.25  # Of the failing rows, that a cause must explain to be named.
# A mistake explains a row if it comes this close, and this many times closer than the law itself.
# The first leaves room for a library that is also inexact, or that prints few digits.
CLOSE, CLOSER = 1e-3, 100
FEW_DIGITS, FEW_DECIMALS = 14, 20  # Up to here, a value was cut short when it was printed.
SINGLE_ERROR = 1e-4  # What arithmetic in single precision may leave.
COMPLEMENT_ERROR = 1e-13  # What is left of a tail's error when it is taken from 1.
NEARLY_ALL = 0.9
MODEST_NCP = 0.1  # From here up, a wrong ncp shows in the body of a law.
OTHER_TAIL = {"cdf": "sf", "sf": "cdf", "logcdf": "logsf", "logsf": "logcdf"}
OTHER_TAIL |= {"ppf": "isf", "isf": "ppf"}

Mask = npt.NDArray[np.bool_]
Suspect = tuple[str, Mask]  # Its words, and the failing rows that it explains.


class Sampled(NamedTuple):
    """One row of a table."""

    arguments: dict[str, Any]
    theirs: float
    ours: float


def likely_cause(
    law: Unfrozen[ScalarLaw],
    quantity: str,
    failing: Sequence[Sampled],
    passing: Sequence[Sampled],
    rtol: float,
) -> str | None:
    """The causes that explain a fair share of the failing rows, in words."""
    if not failing:
        return None
    with np.errstate(all="ignore"):
        failures = _Failures(law, quantity, failing, passing, rtol)
        # A wrong parameter gives zeros too, so it is judged on the other rows.
        words, explained = max(failures.other_questions(), key=lambda each: each[1].sum())
        if explained.sum() > failures.telling.sum() / 2:
            return words
        causes, unexplained = [], np.ones(len(failing), bool)
        for words, explained in failures.numerical_faults():
            if (explained & unexplained).sum() >= LEAST_SHARE * len(failing):
                causes.append(words)
                unexplained &= ~explained
    return "; ".join(causes) or None


class _Failures:
    def __init__(
        self,
        law: Unfrozen[ScalarLaw],
        quantity: str,
        failing: Sequence[Sampled],
        passing: Sequence[Sampled],
        rtol: float,
    ) -> None:
        self.quantity, self.rtol, self.sampled = quantity, rtol, [*failing, *passing]
        arguments = {
            name: _column([row.arguments[name] for row in failing]) for name in failing[0].arguments
        }
        self.question = TableOfArguments(law, quantity, arguments)
        self.theirs = np.array([row.theirs for row in failing])
        self.ours = np.array([row.ours for row in failing])
        self.gaps = np.abs(self.theirs - self.ours)
        self.errors = relative_errors(quantity, self.ours, self.theirs)
        # Any number of mistakes give these values, so they tell nothing.
        self.telling = np.isfinite(self.theirs) & (self.theirs != 0) & (self.theirs != 1)

    def other_questions(self) -> Iterator[Suspect]:
        """Right answers, for other parameters or another quantity."""
        question, quantity = self.question, self.quantity
        if other := OTHER_TAIL.get(quantity):
            words = f"these look like the other tail, {other}"
            yield words, self._matches(question._replace(quantity=other))
        if quantity not in QUANTILES:
            other = quantity.removeprefix("log") if "log" in quantity else f"log{quantity}"
            yield f"these look like the {other}", self._matches(question._replace(quantity=other))
        _, *parameters = question.arguments.items()
        for words, changed in wrong_parameters(dict(parameters)):
            yield words, self._matches(question._replace(arguments=question.arguments | changed))

    def numerical_faults(self) -> Iterator[Suspect]:
        """The most specific comes first."""
        theirs = self.theirs
        yield "the library gives no number for some arguments", np.isnan(theirs)
        yield from self._short_values()
        if self.quantity in ("cdf", "sf", "logcdf", "logsf"):
            yield self._complements()
        lost = -np.inf if self.quantity.startswith("log") else 0
        yield "small values seem to underflow", (theirs == lost) & (self.ours < CLOSE)
        if "ncp" in self.question.arguments and self.quantity not in QUANTILES:
            yield (
                "the series seems cut short, so that its last terms are missing",
                self._short_sums(),
            )

    def _matches(self, question: TableOfArguments) -> Mask:
        errors = relative_errors(question.quantity, question.answers(), self.theirs)
        return np.asarray(self.telling & (errors < CLOSE) & (CLOSER * errors < self.errors))

    def _short_values(self) -> Iterator[Suspect]:
        values = np.array([row.theirs for row in self.sampled])
        values = values[np.isfinite(values) & (values != 0)]
        if not len(values):
            return
        printed = [digits_and_place(value) for value in np.abs(values).tolist()]
        digits, decimals = max(each[0] for each in printed), -min(each[1] for each in printed)
        remedy = "print 17 significant digits"
        allowed = self.rtol * np.abs(self.ours)
        if digits <= FEW_DIGITS:
            unit = 10 ** (np.floor(np.log10(np.abs(self.theirs))) + 1 - digits)
            words = f"the values were printed with only {digits} digits; {remedy}, or raise `rtol`"
            by_digits = self.gaps <= unit + allowed
        else:
            words, by_digits = "", np.zeros(len(self.gaps), bool)
        by_decimals = (self.gaps <= 10.0**-decimals + allowed) & (decimals <= FEW_DECIMALS)
        is_fixed = np.mean([each[1] >= -decimals + 3 for each in printed]) < 0.1
        if is_fixed and by_decimals.sum() > by_digits.sum():
            yield (
                f"the values were printed with too few digits, to {decimals} decimals; {remedy}",
                by_decimals,
            )
        yield words, by_digits
        tiny = np.finfo(np.float32).tiny
        if (values.astype(np.float32) == values).all():
            in_single = (self.errors < SINGLE_ERROR) | (self.gaps < tiny)
            yield "the values have only the digits of single precision", in_single

    def _complements(self) -> Suspect:
        """What is taken from 1 is a multiple of 2⁻⁵³, and keeps the other's absolute error."""
        is_log = self.quantity.startswith("log")
        theirs, ours = (np.exp(each) if is_log else each for each in (self.theirs, self.ours))
        steps = theirs * 2.0**53
        on_grid = np.abs(steps - steps.round()) <= 1e-12 * steps
        explained = on_grid & (np.abs(theirs - ours) < COMPLEMENT_ERROR) & (ours < 0.5)
        # An underflow gives zeros too, but only where the tail is far smaller.
        is_evident = (explained & (ours > np.finfo(np.float32).tiny)).any()
        words = "small tails seem taken as 1 less the other tail, which loses their digits"
        return words, explained & is_evident

    def _short_sums(self) -> Mask:
        """A Poisson mixture that stops early errs to one side, and least where the ncp is small."""
        ncps = np.array([np.abs(row.arguments["ncp"]).sum() for row in self.sampled])
        noncentral = (ncps[: len(self.theirs)] > 0) & ~np.isnan(self.theirs)
        too_low = noncentral & (self.theirs < self.ours)
        too_high = noncentral & ~too_low
        # An upper tail is too high if it is 1 less the short sum.
        is_complement = self.quantity.endswith("sf") and too_high.sum() > too_low.sum()
        one_side = too_high if is_complement else too_low
        is_one_sided = one_side[self.telling].sum() >= NEARLY_ALL * self.telling.sum()
        return np.asarray(one_side & is_one_sided & self._holds_at_small_ncp(ncps))

    def _holds_at_small_ncp(self, ncps: Array) -> bool:
        """Whether the rows in the body of the law that need the fewest terms are nearly right."""
        theirs, ours = np.array([row[1:] for row in self.sampled]).T
        plain = np.exp(ours) if self.quantity.startswith("log") else ours
        body = np.flatnonzero((ncps >= MODEST_NCP) & (plain > 0.01) & (plain < 0.99))
        easiest = body[np.argsort(ncps[body])[: len(body) // 4 + 1]]
        errors = relative_errors(self.quantity, ours[easiest], theirs[easiest])
        return not len(errors) or bool(np.median(errors) < CLOSE)


def _column(values: list[Any]) -> Any:
    """One argument of every row, as a `TableOfArguments` holds it."""
    if isinstance(values[0], bool):
        return values[0]
    return np.fromiter(values, object if isinstance(values[0], tuple) else float)
