"""The verdict on a column of values that is held in memory."""

from typing import Any

from variate._support.arrays import ArrayLike
from variate._support.frozen import Unfrozen
from variate.univariate.base import ScalarLaw
from variate.validate.values._arguments import Given
from variate.validate.values._compare import DEFAULT_RTOL
from variate.validate.values._findings import Findings, ValuesJudge
from variate.validate.verdict import Check, Verdict


class ValuesVerdict(Verdict):
    """What `validate_values` found. Each row is a dictionary, whose `row` counts from 1.

    Attributes
    ----------
    worst : list of dict
        The rows with the largest errors: their arguments, `theirs`, `ours` and the `error`.
    impossible, unsupported : list of dict
        The rows whose value cannot be right, and those outside our range, each with its `reason`.
    """

    def __init__(self, check: Check, cause: str | None, found: Findings, worst: int) -> None:
        super().__init__([check], cause)
        self.worst: list[dict[str, Any]] = list(found.worst[:worst])
        self.impossible = list(found.impossible_rows)
        self.unsupported = list(found.unchecked_rows)


def validate_values(
    law: Unfrozen[ScalarLaw],
    quantity: str,
    arguments: Given,
    theirs: ArrayLike,
    *,
    rtol: float = DEFAULT_RTOL,
    atol: float = 0.0,
    worst: int = 5,
    threads: int | None = None,
) -> ValuesVerdict:
    """Judge another implementation's values of a scalar law, and name the likely cause of a fault.

    A row fails if it is too far from ours, if its value is impossible, as a probability above 1 is,
    or if it has a number for arguments that define no law. At most a tenth of the rows may lie
    outside our range.

    Parameters
    ----------
    law : law
        Such as `variate.ncbeta`.
    quantity : str
        One of cdf, sf, pdf, ppf, isf, logcdf, logsf and logpdf.
    arguments : sequence or mapping of array_like
        The points `x` or probabilities `p`, and then the law's parameters, as from `hard_points`.
    theirs : array_like
        The values to judge.
    rtol, atol : float
        The relative error that is allowed, and an absolute one on top of it.
    worst : int
        How many rows to list.
    threads : int, optional
        By default, every usable CPU.

    Returns
    -------
    ValuesVerdict

    Examples
    --------
    >>> from variate import ncx2
    >>> x = [1, 5, 20]
    >>> validate_values(ncx2, "cdf", (x, 3, 8), ncx2.cdf(x, 3, 4)).cause
    'these look like half the ncp'
    """
    judge = ValuesJudge(law, rtol, atol, worst)
    found = judge.examine(quantity, arguments, theirs, lambda row: {"row": row + 1}, threads)
    cause = judge.cause(quantity, found)
    return ValuesVerdict(judge.check(quantity, found), cause, found, judge.shown)
