"""The columns of a table of draws that are no variables: chains, iterations and labels."""

import math
from typing import Any, NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import listed
from variate.tables._choices import Names, matching_columns, names_in, required_columns, to_paste
from variate.tables._columns import DataError
from variate.tables._factors import Factor
from variate.tables._names import is_named
from variate.tables._roles import middle
from variate.tables._source import Kind, OpenTable

CHAIN_NAMES = "chain|chainid"
REPLICATE_NAMES = "(chain|replicate|rep|run|walker)(id|no|nr|num|number|index)?"
COUNTER_NAMES = "unnamed0|iter|iteration|draw|sample|state|gen|step"
RESERVED_CHAINS = (".chain", "chain__")  # No parameter can have such a name.
RESERVED_COUNTERS = (".iteration", ".draw", "iter__", "draw__")
STEADY_SHARE = 0.9  # A count starts again with each chain, so a few of its steps may differ.
FEWEST_DRAWS = 10  # In each chain, for their pattern to be no chance.


class DrawTable(NamedTuple):
    """All numbers. A column of text that names the chains has been numbered."""

    name: str
    names: list[str]
    rows: Array
    chain: int | None  # The columns that the caller named.
    weight: int | None
    numeric: set[int]
    notes: list[str]


def read_draws(
    table: OpenTable, chain_column: Any, weight_column: Any, exclude: Names, numeric: Names
) -> DrawTable:
    """Text may name the chains or, in long form, the variables. Other text is left out."""
    titles = table.names
    # With a file for each chain, a column to leave out need not be in all of them.
    excluded = {c for name in names_in(exclude, titles) for c in matching_columns(titles, name)}
    chain, weight = (_one(titles, name) for name in (chain_column, weight_column))
    labels = {c for c in table.index if not table.headings[c]}
    columns = [c for c in range(len(titles)) if c not in excluded and c not in labels]
    texts = [c for c in columns if table.kinds[c] in (Kind.TEXT, Kind.DATES)]
    numbers = [c for c in columns if c not in texts]
    (batch,) = table.batches(numbers, texts, (), math.inf)
    rows, varying = batch.values, {}
    for column in texts:
        factor, name = table.factor(batch.cells[column]), table.headings[column]
        names_chains = is_named(name, REPLICATE_NAMES) and _partitions(factor.codes)
        if column == chain or (chain is None and (is_named(name, CHAIN_NAMES) or names_chains)):
            chain, numbers = column, [*numbers, column]
            rows = np.column_stack([rows, np.where(factor.codes < 0, np.nan, factor.codes + 1)])
        elif name and len(factor.levels) > 1:
            varying[name] = factor
    names, notes = [table.headings[column] for column in numbers], []
    said = [titles[column] for column in required_columns(titles, numeric)]
    if len(varying) == 1 and (wide := _widened(names, rows, *varying.values())):
        names, rows = wide
    elif varying:
        _refuse_labels(varying, names, has_chains=chain is not None)
        notes.append(f"left out {listed([f'{name} (text)' for name in varying])}")

    def place(column: int | None) -> int | None:
        return None if column is None else names.index(table.headings[column])

    if weight is not None and table.headings[weight] not in names:
        raise DataError(f"`weight_column` must hold numbers, but {titles[weight]} does not")
    variables = {names.index(name) for name in said if name in names}
    return DrawTable(table.name, names, rows, place(chain), place(weight), variables, notes)


def bookkeeping(table: DrawTable) -> tuple[int | None, list[int]]:
    """The column that numbers the chains, and those that count the draws, best first."""
    names, rows = table.names, table.rows
    with np.errstate(invalid="ignore"):
        starts_whole = np.flatnonzero(rows[0] % 1 == 0).tolist()
        whole = [column for column in starts_whole if not (rows[:, column] % 1).any()]
    whole = [column for column in whole if column not in (*table.numeric, table.weight)]
    chain = table.chain if table.chain is not None else _chain_column(table, whole)
    counters = [column for column, name in enumerate(names) if name in RESERVED_COUNTERS]
    others = [column for column in whole if column not in (chain, *counters)]
    counters += [column for column in others if _counts_draws(names[column], rows[:, column])]
    if chain is None:
        for column in others:
            if column not in counters and _partitions(rows[:, column]):
                raise _may_be_chains(names[column], to_paste("numeric", [names[column]]))
    return chain, sorted(counters, key=lambda column: not is_named(names[column], COUNTER_NAMES))


def _one(titles: list[str], name: Any) -> int | None:
    return None if name is None else required_columns(titles, [name])[0]


def _chain_column(table: DrawTable, whole: list[int]) -> int | None:
    names = table.names
    named = [column for column in whole if is_named(names[column], CHAIN_NAMES)]
    named += [column for column, name in enumerate(names) if name in RESERVED_CHAINS]
    if named:
        return named[0]
    for column in whole:
        if is_named(names[column], REPLICATE_NAMES) and _partitions(table.rows[:, column]):
            table.notes.append(f"the column {names[column]} tells the chains apart")
            return column
    return None


def _partitions(codes: Any) -> bool:
    """Whether a few values take turns, or each has one run of about the same length."""
    _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
    if len(counts) < 2 or counts.min() < FEWEST_DRAWS:
        return False
    take_turns = (
        firsts.max() < len(counts) and (codes[len(counts) :] == codes[: -len(counts)]).all()
    )
    has_runs = np.count_nonzero(codes[1:] != codes[:-1]) == len(counts) - 1
    return bool(take_turns or (has_runs and counts.min() > STEADY_SHARE * counts.max()))


def _counts_draws(name: str, values: Array) -> bool:
    steps, counts = np.diff(values), np.unique(values, return_counts=True)[1]
    usual = middle(steps) if len(steps) else 1
    rises_steadily = usual > 0 and np.sum(steps == usual) >= STEADY_SHARE * len(steps) > 3
    # In shuffled rows, or with the chains interleaved, each count occurs once for each chain.
    recurs_evenly = counts.min() == counts.max() <= len(counts)
    return bool(rises_steadily or (recurs_evenly and is_named(name, COUNTER_NAMES)))


def _refuse_labels(varying: dict[str, Factor], names: list[str], has_chains: bool) -> None:
    """Text that divides the rows would pool several chains, or several variables, if left out."""
    has_chains = has_chains or any(is_named(name, CHAIN_NAMES) for name in names)
    for name, factor in varying.items():
        if any(is_named(other, "values?") for other in names):
            raise DataError(
                f"the column {name} holds text. If it names the variables, each must have the same "
                f"chains and iterations; if not, add {to_paste('exclude', [name])}"
            )
        if _partitions(factor.codes) or (not has_chains and _has_one_run_each(factor)):
            raise _may_be_chains(name, to_paste("exclude", [name]))


def _has_one_run_each(factor: Factor) -> bool:
    return bool(np.count_nonzero(np.diff(factor.codes)) == len(factor.levels) - 1)


def _may_be_chains(name: str, otherwise: str) -> DataError:
    return DataError(
        f"the column {name} divides the rows as chains would. If it tells them apart, add "
        f"{to_paste('chain_column', [name])}; if not, add {otherwise}"
    )


def _widened(names: list[str], rows: Array, labels: Factor) -> tuple[list[str], Array] | None:
    """A column for each label, if each has the same chains and iterations beside its values."""
    values = [column for column, name in enumerate(names) if is_named(name, "values?")]
    keys = [column for column, name in enumerate(names) if column not in values and name]
    if len(values) != 1 or labels.codes.min() < 0 or np.ptp(np.bincount(labels.codes)):
        return None
    order = np.lexsort([*rows.T[keys], labels.codes])
    stack = rows[order].reshape(len(labels.levels), -1, len(names))
    if (stack[:, :, keys] != stack[0][:, keys]).any():
        return None
    wide = np.hstack([stack[0][:, keys], stack[:, :, values[0]].T])
    return [*(names[column] for column in keys), *labels.levels], wide
