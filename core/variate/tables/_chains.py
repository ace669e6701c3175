"""Draws of Markov chains, from a table with a column for the chain, or from a table for each."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.tables._chain_columns import DrawTable, bookkeeping, read_draws
from variate.tables._choices import Names, matching_columns, names_in, required_columns, to_paste
from variate.tables._columns import DataError, axis_labels
from variate.tables._frames import as_table
from variate.tables._names import is_named
from variate.tables._roles import is_whole
from variate.tables._series import MOST_CELLS

CHAIN_IN_NAME = r"(?i)[\W_]*chain[\W_]?(\d+)[\W_]*"  # As in chain1, mu.chain2 or Chain_3.
WEIGHT_NAMES = "weights?|mult|multiplicity"


class Chains(NamedTuple):
    """Draws of Markov chains, all of one length.

    Attributes
    ----------
    name : str
        What a report calls their source.
    variables : sequence of str
        The variables' names.
    draws : ndarray
        Of shape (chains, draws, variables).
    divergent : ndarray or None
        Stan's mark of each draw, of shape (chains, draws).
    notes : tuple of str
        What was left out or changed.
    """

    name: str
    variables: Sequence[str]
    draws: Array
    divergent: Array | None = None
    notes: tuple[str, ...] = ()

    @property
    def warm_up(self) -> int:
        """Always 0: see `notes`."""
        return 0


def chains(
    data: Any,
    *,
    chain_column: str | int | None = None,
    weight_column: str | int | None = None,
    columns: Names = None,
    exclude: Names = None,
    numeric: Names = None,
    warm_up: int = 0,
) -> Chains:
    """Sort a table of draws into chains, and tell the variables from the sampler's bookkeeping.

    Parameters
    ----------
    data : data frame, mapping of columns, or a list of them
        A row for each draw. Chains of different lengths are cut to the shortest.
    chain_column : str, optional
        The column that tells the chains apart. By default it is one named like "chain".
    weight_column : str, optional
        The column that says how many times each row was drawn.
    columns, exclude, numeric : names, optional
        The variables to use, columns to leave out, and columns that are variables whatever they
        look like. See `Choices`.
    warm_up : int
        How many draws to leave out at the start of each chain.

    Returns
    -------
    Chains

    Examples
    --------
    >>> found = chains({"chain": [1, 2, 1, 2], "mu": [0.1, 0.5, 0.3, 0.2]})
    >>> found.variables, found.draws[:, :, 0].tolist()
    (['mu'], [[0.1, 0.3], [0.5, 0.2]])
    """
    parts = []
    for each in data if type(data) in (list, tuple) else [data]:
        if isinstance(each, Chains):
            parts.append(each)
            continue
        table = read_draws(as_table(each), chain_column, weight_column, exclude, numeric)
        parts.append(_of_table(table, warm_up))
    if not parts:
        raise InputError("`data` holds no chain")
    parts = [_chosen(part, columns, exclude) for part in parts]
    return parts[0] if len(parts) == 1 else _joined(parts)


def _of_table(table: DrawTable, warm_up: int) -> Chains:
    names, rows = table.names, table.rows
    chain, counters = bookkeeping(table)
    asides = {chain, table.weight, *counters}
    kept = [c for c in range(len(names)) if c not in asides and _is_variable(table, c)]
    if not kept:
        raise DataError(f"there is no variable among the columns {listed(names)}")
    _refuse_weights(table, kept)
    variables = list(axis_labels([names[column] for column in kept], len(kept)))
    if "lp__" in names:
        variables = list(map(_bracketed, variables))
    notes = list(table.notes)
    members = [own[warm_up:] for own in _by_chain(table, chain, counters)]
    if warm_up:
        notes.append(f"left out the first {counted(warm_up, 'draw')} of each chain, as warm-up")
    length = _common_length(list(map(len, members)), notes)
    if not length:
        raise DataError("there are no draws after the warm-up")
    order = np.array([own[:length] for own in members])
    divergent = rows[order, names.index("divergent__")] if "divergent__" in names else None
    found = Chains(table.name, variables, rows[order[:, :, None], kept], divergent, tuple(notes))
    return _with_chains_in_names(found)


def _is_variable(table: DrawTable, column: int) -> bool:
    """Stan marks the sampler's own columns with __. R's posterior has .log_weight."""
    name = table.names[column]
    if column in table.numeric:
        return True
    if name == "lp__":  # The log density must mix too, but it is 0 where nothing was sampled.
        return bool(table.rows[:, column].any())
    return name not in ("", ".log_weight") and not name.endswith("__")


def _refuse_weights(table: DrawTable, variables: Sequence[int]) -> None:
    """Some samplers write each distinct draw once, after the number of times that it occurred."""
    for column in variables:
        name, values = table.names[column], table.rows[:, column]
        if column in table.numeric or not (is_named(name, WEIGHT_NAMES) and (values > 0).all()):
            continue
        if column == 0 or is_whole(values):
            keyword = "weight_column" if is_whole(values) else "exclude"
            effect = "repeat each row so often" if is_whole(values) else "check the rows unweighted"
            raise DataError(
                f"the column {name} may weigh the draws. Add {to_paste(keyword, [name])} to "
                f"{effect}, or {to_paste('numeric', [name])} if it is a variable"
            )


def _by_chain(table: DrawTable, chain: int | None, counters: list[int]) -> list[Indices]:
    """The rows of each chain, in the order of their iterations."""
    rows = table.rows
    numbers = np.ones(len(rows)) if chain is None else rows[:, chain]
    steps = rows[:, counters[0]] if counters else np.arange(len(rows))
    if not (is_known := np.isfinite(numbers + steps)).all():
        raise DataError("this draw lacks its chain or its iteration", int(is_known.argmin()))
    order = np.lexsort((steps, numbers))
    if (is_again := (np.diff(numbers[order]) == 0) & (np.diff(steps[order]) == 0)).any():
        row = order[1 + is_again.argmax()]
        remedy = "name the column that tells the chains apart with `chain_column`"
        if table.names == ["1", "2"]:
            remedy = "if this is CODA, give its index file"
        raise DataError(f"chain {numbers[row]:g} has draw {steps[row]:g} twice; {remedy}")
    if table.weight is not None:
        order = order.repeat(_repeats(table, table.weight)[order])
    return np.split(order, 1 + np.flatnonzero(np.diff(numbers[order])))


def _repeats(table: DrawTable, column: int) -> Indices:
    name, weights = table.names[column], table.rows[:, column]
    if not (is_count := (weights >= 0) & (weights == np.floor(weights))).all():
        row = int(is_count.argmin())
        remedy = f"to check the rows unweighted, give {to_paste('exclude', [name])} instead"
        raise DataError(f"{name} is {weights[row]:g}, which is no number of draws; {remedy}", row)
    if weights.sum() * len(table.names) > MOST_CELLS:
        raise DataError(f"the weights in {name} make more than the limit of {MOST_CELLS:,} values")
    return weights.astype(np.int64)


def _common_length(lengths: Sequence[int], notes: list[str]) -> int:
    if (surplus := sum(lengths) - len(lengths) * min(lengths)) > 0:
        notes.append(
            f"the chains have {min(lengths):,} to {max(lengths):,} draws, so each was cut to its "
            f"first {min(lengths):,}, which left out {surplus:,}"
        )
    return min(lengths)


def _joined(parts: Sequence[Chains]) -> Chains:
    first = parts[0]
    notes = list(dict.fromkeys(remark for part in parts for remark in part.notes))
    length = _common_length([len(chain) for part in parts for chain in part.draws], notes)
    draws = []
    for part in parts:
        if unmatched := sorted({*first.variables} ^ {*part.variables}):
            raise InputError(
                f"{first.name} and {part.name} do not both have {listed(unmatched)}; "
                f"add {to_paste('exclude', unmatched)} to check the rest"
            )
        places = {name: place for place, name in enumerate(part.variables)}
        draws.append(part.draws[:, :length, [places[name] for name in first.variables]])
    marks = [part.divergent[:, :length] for part in parts if part.divergent is not None]
    divergent = np.concatenate(marks) if marks else None
    name = listed(list(dict.fromkeys(part.name for part in parts)))
    return Chains(name, first.variables, np.concatenate(draws), divergent, tuple(notes))


def _chosen(found: Chains, columns: Names, exclude: Names) -> Chains:
    names = found.variables
    excluded = {c for name in names_in(exclude, names) for c in matching_columns(names, name)}
    chosen = required_columns(names, columns) or range(len(names))
    if not (kept := [column for column in chosen if column not in excluded]):
        raise InputError("`exclude` leaves no variable")
    if kept == list(range(len(names))):
        return found
    return found._replace(variables=[names[c] for c in kept], draws=found.draws[..., kept])


def _with_chains_in_names(table: Chains) -> Chains:
    """Columns named like chain1 and chain2, or mu.chain1, are chains and not variables."""
    found = [re.search(CHAIN_IN_NAME, name) for name in table.variables]
    places = {(m[1], m.string.replace(m[0], "") or "x"): c for c, m in enumerate(found) if m}
    numbers, variables = (list(dict.fromkeys(key[side] for key in places)) for side in (0, 1))
    if len(table.draws) > 1 or not len(found) == len(places) == len(numbers) * len(variables):
        return table
    columns = [[places[number, variable] for variable in variables] for number in numbers]
    draws = table.draws[0][:, columns].swapaxes(0, 1).copy()
    return table._replace(variables=variables, draws=draws)


def _bracketed(name: str) -> str:
    """Stan's theta.1.2 as theta[1,2]."""
    stem, *indices = name.split(".")
    return f"{stem}[{','.join(indices)}]" if indices and all(map(str.isdigit, indices)) else name
