"""Draws of Markov chains: a table with a chain column, or CmdStan's file for each chain."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.labels import check_distinct
from variate_cli.input.options import ReadOptions
from variate_cli.input.table import InputTable, open_table

CHAIN_COLUMNS = ".chain", "chain", "chain__"
ITERATION_COLUMNS = ".iteration", "draw", "iteration", "iter__", ".draw"
BOOKKEEPING = frozenset({"", "unnamed:0", ".draw", "draw", "iteration"})
DIVERGENT = "divergent__"


class Chains(NamedTuple):
    name: str
    variables: Sequence[str]
    draws: Array  # Shape (chains, n, variables).
    divergent: Array | None
    warm_up: int  # Saved warm-up draws that were dropped from each chain.


def read_chains(sources: Sequence[str], options: ReadOptions) -> Chains:
    first, *others = files = [_read_file(open_table(source, options)) for source in sources]
    if not others:
        return first
    for other in others:
        if unmatched := sorted({*first.variables} ^ {*other.variables}):
            raise InputError(f"{first.name} and {other.name} do not both have {listed(unmatched)}")
    _check_lengths({file.name: file.draws.shape[1] for file in files})
    flags = [file.divergent for file in files if file.divergent is not None]
    return first._replace(
        name=listed([file.name for file in files]),
        draws=np.concatenate([_in_order(file, first.variables) for file in files]),
        divergent=np.concatenate(flags) if flags else None,
    )


def _in_order(file: Chains, variables: Sequence[str]) -> Array:
    places = {name: place for place, name in enumerate(file.variables)}
    return file.draws[:, :, [places[name] for name in variables]]


def _read_file(table: InputTable) -> Chains:
    chain, iteration = (
        next((index for index in map(table.find, names) if index is not None), None)
        for names in (CHAIN_COLUMNS, ITERATION_COLUMNS)
    )
    # Stan marks the sampler's own columns with __. Of these, only the log density must mix.
    kept = [
        index
        for index, name in enumerate(table.columns)
        if index not in (chain, iteration)
        and folded(name) not in BOOKKEEPING
        and (name == "lp__" or not name.endswith("__"))
    ]
    if not kept:
        raise InputError(f"{table.name} has no variable among its columns, {listed(table.columns)}")
    names = [table.columns[index] for index in kept]
    check_distinct(table.name, names)
    warm_up = _saved_warm_up(table.comments)
    rows = _read_rows(table, [index for index in (chain, iteration) if index is not None], warm_up)
    order = _by_chain(table.name, rows, chain, iteration)[:, warm_up:]
    divergent = table.find(DIVERGENT)
    return Chains(
        table.name,
        list(map(_bracketed, names)) if "lp__" in names else names,
        rows[:, kept][order],
        None if divergent is None else rows[order, divergent],
        warm_up,
    )


def _read_rows(table: InputTable, counters: list[int], warm_up: int) -> Array:
    """Every column. Only the `counters` must be free of gaps."""
    blocks, size = [], 0
    for batch in table.frames():
        block = batch.block(range(len(table.columns)), allow_missing=True)
        batch.refuse(~np.isfinite(block[:, counters]), counters)
        size += block.size
        limits.check_limit(table.name, "the number of values", size, limits.DATASET_CELLS)
        blocks.append(block)
    if sum(map(len, blocks)) <= warm_up:
        raise InputError(f"{table.name} has no draws{' after its warm-up' if warm_up else ''}")
    return np.concatenate(blocks)


def _by_chain(name: str, rows: Array, chain: int | None, iteration: int | None) -> Indices:
    """The rows of each chain, in the order of their iterations."""
    chains = np.ones(len(rows)) if chain is None else rows[:, chain]
    steps = np.arange(len(rows)) if iteration is None else rows[:, iteration]
    order = np.lexsort((steps, chains))
    for row in order[1:][(np.diff(chains[order]) == 0) & (np.diff(steps[order]) == 0)][:1]:
        remedy = "add a .chain column" if chain is None else "give each chain its own number"
        raise InputError(f"{name}: chain {chains[row]:g} has draw {steps[row]:g} twice; {remedy}")
    numbers, lengths = np.unique(chains, return_counts=True)
    _check_lengths({f"chain {c:g} of {name}": n for c, n in zip(numbers, lengths, strict=True)})
    return order.reshape(len(numbers), -1)


def _check_lengths(lengths: dict[str, int]) -> None:
    short, long = min(lengths, key=lengths.__getitem__), max(lengths, key=lengths.__getitem__)
    if lengths[short] != lengths[long]:
        raise InputError(
            f"chains must be of one length, but {short} has {lengths[short]} draws "
            f"and {long} has {lengths[long]}"
        )


def _saved_warm_up(comments: Sequence[str]) -> int:
    """The rows of warm-up that Stan's settings, above the header, say were saved."""
    settings = dict(re.findall(r"(\w+) *= *(\w+)", "\n".join(comments)))
    sweeps, thin = settings.get("num_warmup", settings.get("warmup", "")), settings.get("thin", "1")
    if settings.get("save_warmup") not in ("1", "true") or not (
        sweeps and (sweeps + thin).isdecimal()
    ):
        return 0
    return -(-int(sweeps) // max(int(thin), 1))


def _bracketed(name: str) -> str:
    """Stan's theta.1.2 as theta[1,2]."""
    stem, *indices = name.split(".")
    return f"{stem}[{','.join(indices)}]" if indices and all(map(str.isdigit, indices)) else name
