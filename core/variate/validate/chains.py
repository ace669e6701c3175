"""Whether anyone's Markov chains can be trusted."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from variate import tables
from variate._support.arguments import real_array, within
from variate._support.arrays import ArrayLike
from variate._support.wording import counted, listed
from variate.diagnostics import FEWEST_FOR_ESS, MAX_RHAT, MIN_ESS, Summary, summarize
from variate.errors import InputError
from variate.validate._copied_chains import separate_chains
from variate.validate.verdict import Check, Verdict


class ChainReport(Verdict):
    """What `validate_chains` found.

    Attributes
    ----------
    summary : list of Summary
        A row for each variable.
    notes : tuple of str
        What was left out of a data frame, and why.

    Examples
    --------
    >>> validate_chains(np.zeros((2, 50, 1))).checks[0].detail
    '2 chains of 50 draws, in which no variable ever changes'
    """

    def __init__(self, checks: list[Check], summary: list[Summary], notes: Sequence[str]) -> None:
        super().__init__(checks)
        self.notes = tuple(notes)
        self.summary = summary


def validate_chains(
    draws: Any,
    variables: Sequence[str] | None = None,
    *,
    max_rhat: float = MAX_RHAT,
    min_ess: float = MIN_ESS,
    divergent: ArrayLike | None = None,
    threads: int | None = None,
    **choices: Any,
) -> ChainReport:
    """Check Markov chains by R-hat and effective sample size, and for chains that copy others.

    A constant variable, such as a correlation matrix's diagonal, has no diagnostics and is passed
    over, unless no variable moves at all.

    Parameters
    ----------
    draws : array_like of shape (chains, n, variables), data frame, or list of data frames
        A frame has a row for each draw, and is read as the command reads a file.
    variables : sequence of str, optional
        Their names.
    max_rhat : float, default 1.01
    min_ess : float, default 400
        The least bulk ESS and the least tail ESS that pass.
    divergent : array_like, optional
        Flags the Hamiltonian transitions that diverged. Any such transition fails.
    threads : int, optional
    **choices
        For a frame, `chain_column`, `weight_column`, `columns`, `exclude` and `numeric`. See
        `variate.tables.chains`.

    Returns
    -------
    ChainReport

    Examples
    --------
    >>> draws = np.random.default_rng(1).normal(size=(4, 1000, 2))
    >>> validate_chains(draws).ok
    True
    >>> [check.name for check in validate_chains(draws[[0, 1, 2, 2]]).checks if not check.ok]
    ['separate chains']
    """
    if max_rhat != math.inf:
        max_rhat = within("`max_rhat`", max_rhat, 1)
    min_ess = within("`min_ess`", min_ess, 0)
    notes: Sequence[str] = ()
    if _is_tabular(draws):
        read = tables.chains(draws, **choices)
        draws, notes = read.draws, read.notes
        variables = read.variables if variables is None else variables
        divergent = read.divergent if divergent is None else divergent
    elif given := [name for name, value in choices.items() if value is not None]:
        raise InputError(f"`{given[0]}` is for a data frame, but the draws are an array")
    summary = summarize(draws, variables, threads=threads)
    chains, length, _ = np.shape(draws)
    moving = [row for row in summary if row.sd > 0]
    checks = [_usable(summary, moving, chains, length)]
    if moving and length >= FEWEST_FOR_ESS:
        places = [place for place, row in enumerate(summary) if row.sd > 0]
        checks += [
            _limited("R-hat", moving, lambda row: row.rhat, max_rhat, is_ceiling=True),
            _limited("bulk ESS", moving, lambda row: row.ess_bulk, min_ess, is_ceiling=False),
            _limited("tail ESS", moving, lambda row: row.ess_tail, min_ess, is_ceiling=False),
            separate_chains(real_array(draws, contiguous=False), places),
        ]
    if divergent is not None:
        count = np.count_nonzero(divergent)
        detail = f"{count} of {np.size(divergent)} transitions diverged"
        checks.append(Check("divergences", bool(count == 0), detail))
    return ChainReport(checks, summary, notes)


def _is_tabular(draws: Any) -> bool:
    """Whether the draws, or the first of a list of them, have named columns."""
    first = draws[0] if type(draws) in (list, tuple) and draws else draws
    marks = ("keys", "columns", "collect")
    return isinstance(first, tables.Chains) or any(hasattr(type(first), mark) for mark in marks)


def _usable(summary: list[Summary], moving: list[Summary], chains: int, length: int) -> Check:
    shape = f"{counted(chains, 'chain')} of {counted(length, 'draw')}"
    if broken := [row.variable for row in summary if math.isnan(row.mean)]:
        return Check("draws", False, f"missing or infinite values in {listed(broken)}")
    if length < FEWEST_FOR_ESS:
        return Check("draws", False, f"{shape}; an ESS needs at least {FEWEST_FOR_ESS} a chain")
    if not moving:
        return Check("draws", False, f"{shape}, in which no variable ever changes")
    constant = [row.variable for row in summary if row.sd == 0]
    return Check("draws", True, shape + (f"; constant: {listed(constant)}" if constant else ""))


def _limited(
    name: str,
    rows: list[Summary],
    value: Callable[[Summary], float],
    limit: float,
    is_ceiling: bool,
) -> Check:
    """Whether every variable's value is on the right side of the limit."""
    defined = [row for row in rows if not math.isnan(value(row))]
    if not defined:
        return Check(name, True, "undefined, because the draws take too few distinct values")
    defined.sort(key=value, reverse=is_ceiling)
    failed = [
        row.variable
        for row in defined
        if (value(row) > limit if is_ceiling else value(row) < limit)
    ]
    worst = defined[0]
    detail = f"{'largest' if is_ceiling else 'smallest'} {value(worst):.5g} ({worst.variable})"
    others = f"; fails for {listed(failed)}" if len(failed) > 1 else ""
    return Check(name, not failed, f"{detail}, limit {limit:g}{others}")
