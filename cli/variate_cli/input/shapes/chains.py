"""Draws of Markov chains: a table with a chain column, a file for each chain, or an array."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input.cells import check_distinct
from variate_cli.input.formats import read_frames
from variate_cli.input.frame import Frame, peeked
from variate_cli.input.numerals import is_text
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.shapes.roles import is_named, is_numeric, middle
from variate_cli.input.source import open_source
from variate_cli.input.table import InputTable, numbered

CHAIN_NAMES = "chain|chainid"
COUNTER_NAMES = "unnamed0|iter|iteration|draw|sample|state|gen|step"
RESERVED = (".iteration", ".draw", "iter__", "draw__")  # No parameter can have such a name.
CHAIN_IN_NAME = r"(?i)[\W_]*chain[\W_]?(\d+)[\W_]*"  # As in chain1, mu.chain2 or Chain_3.

CodaIndex = dict[str, slice]  # The lines of each variable.


class Chains(NamedTuple):
    name: str
    variables: Sequence[str]
    draws: Array  # Shape (chains, n, variables).
    divergent: Array | None = None
    warm_up: int = 0  # Saved warm-up draws that were dropped from each chain.


def read_chains(sources: Sequence[str], options: ReadOptions) -> Chains:
    opened = [(source, *_open(source, options)) for source in sources]
    indices = [_coda_index(first) for _, first, _ in opened]
    files = [
        _read_file(first, frames, next(filter(None, indices), None) or _index_beside(source))
        for (source, first, frames), own in zip(opened, indices, strict=True)
        if not own
    ]
    if not files:
        raise InputError(f"{sources[0]} is a CODA index; give its chain files too")
    if len(files) == 1:
        return files[0]
    _check_lengths({file.name: file.draws.shape[1] for file in files})
    first, draws = files[0], []
    for file in files:
        if unmatched := sorted({*first.variables} ^ {*file.variables}):
            raise InputError(f"{first.name} and {file.name} do not both have {listed(unmatched)}")
        places = {name: place for place, name in enumerate(file.variables)}
        draws.append(file.draws[:, :, [places[name] for name in first.variables]])
    flags = [file.divergent for file in files if file.divergent is not None]
    divergent = np.concatenate(flags) if flags else None
    name = listed([file.name for file in files])
    return Chains(name, first.variables, np.concatenate(draws), divergent, first.warm_up)


def _open(source: str, options: ReadOptions) -> tuple[Frame, Iterator[Frame]]:
    return peeked(read_frames(open_source(source, options, Purpose(table=True))))


def _coda_index(frame: Frame) -> CodaIndex | None:
    """Each line of a CODA index is a name, and its first and last line in the chain files."""
    index, stop = {}, 0
    for _, cells in () if frame.heading.keyed else frame.rows():
        if cells[1:-1] != [str(stop + 1)] or not (is_text(cells[0]) and cells[2].isdecimal()):
            return None
        index[cells[0]], stop = slice(stop, int(cells[2])), int(cells[2])
    return index


def _index_beside(source: str) -> CodaIndex | None:
    """JAGS writes CODAindex.txt beside CODAchain1.txt, and WinBUGS a.ind beside a.out."""
    path = re.sub(r"\d*\.out$", ".ind", re.sub(r"chain\d+(?=\.\w+$)", "index", source))
    found = path != source and os.path.isfile(path)  # noqa: PTH113 (pathlib is slow to import)
    return _coda_index(_open(path, ReadOptions(delimiter="space"))[0]) if found else None


def _read_file(first: Frame, frames: Iterator[Frame], index: CodaIndex | None) -> Chains:
    if first.array is not None and first.array.ndim == 3:
        return _from_arrays(first, frames)
    name, table = first.heading.name, InputTable(frames, has_header=False if index else None)
    names, rows = _numbers(table)
    if index:  # CODA holds one variable below another, each beside its iterations.
        if rows.shape != (lines := max(span.stop for span in index.values()), 2):
            raise InputError(f"{name} does not fit its CODA index of {lines} lines of 2 numbers")
        _check_lengths({f"{key} in {name}": len(rows[span]) for key, span in index.items()})
        return Chains(name, [*index], np.column_stack([rows[s, 1] for s in index.values()])[None])
    chain, counters = _bookkeeping(names, rows)
    # Stan marks the sampler's own columns with __. Of these, only the log density must mix, and
    # it is 0 where nothing was sampled. R's posterior keeps importance weights in .log_weight.
    kept = [
        column
        for column, label in enumerate(names)
        if column not in (chain, *counters)
        and label not in ("", ".log_weight")
        and (not label.endswith("__") or (label == "lp__" and rows[:, column].any()))
    ]
    if not kept:
        raise InputError(f"{name} has no variable among its columns, {listed(table.columns)}")
    check_distinct(name, variables := [names[column] for column in kept])
    warm_up = _saved_warm_up(table.comments)
    if not (order := _by_chain(table, rows, chain, counters)[:, warm_up:]).size:
        raise InputError(f"{name} has no draws after its warm-up")
    divergent = rows[order, names.index("divergent__")] if "divergent__" in names else None
    variables = list(map(_bracketed, variables)) if "lp__" in names else variables
    draws = rows[order[:, :, None], kept]
    return _with_chains_in_names(Chains(name, variables, draws, divergent, warm_up))


def _from_arrays(first: Frame, frames: Iterator[Frame]) -> Chains:
    name, arrays = first.heading.name, [frame.array for frame in frames if frame.array is not None]
    if len({array.shape[1:] for array in arrays}) > 1:
        raise InputError(f"{name} holds chains of different shapes")
    draws = np.concatenate(arrays)
    variables = first.heading.columns or numbered(draws.shape[2])
    if len(variables) not in draws.shape[1:]:
        raise InputError(f"{name} has {len(variables)} names for the shape {draws.shape}")
    # In an object with a key for each variable, the draws come last.
    return Chains(name, variables, draws if len(variables) == draws.shape[2] else draws.mT.copy())


def _numbers(table: InputTable) -> tuple[list[str], Array]:
    """The names and the rows. Text may name the chains or, in long form, the variables."""
    columns = range(len(table.columns))
    texts = [column for column in columns if not is_numeric(table.first.sample(column, 3))]
    numeric = [column for column in columns if column not in texts]
    rows, _, labels = next(table.batches(numeric, texts, finite=False))
    names, varying = [table.columns[column] for column in numeric], {}
    for name, cells in zip((table.columns[column] for column in texts), labels, strict=True):
        if is_named(name, CHAIN_NAMES):
            chains = np.unique(cells, return_inverse=True)[1] + 1
            names, rows = [*names, name], np.column_stack([rows, chains])
        elif name and len(set(cells)) > 1:
            varying[name] = cells
    for name, cells in varying.items():
        if len(varying) == 1 and (wide := _widened(names, rows, cells)):
            return wide
        remedy = "rename it to chain if it names the chains, or else remove it"
        raise InputError(f"{table.name}: the column {name} holds text; {remedy}")
    return names, rows


def _widened(names: list[str], rows: Array, labels: list[str]) -> tuple[list[str], Array] | None:
    """A column for each label, if each has the same chains and iterations beside its values."""
    variables, own, counts = np.unique(labels, return_inverse=True, return_counts=True)
    values = [c for c, name in enumerate(names) if is_named(name, "values?")]
    keys = [c for c, name in enumerate(names) if c not in values and name]
    if len(values) != 1 or np.ptp(counts):
        return None
    stack = rows[np.lexsort([*rows.T[keys], own])].reshape(len(variables), -1, len(names))
    wide = np.hstack([stack[0][:, keys], stack[:, :, values[0]].T])
    alike = (stack[:, :, keys] == stack[0][:, keys]).all()
    return ([*(names[c] for c in keys), *variables.tolist()], wide) if alike else None


def _bookkeeping(names: Sequence[str], rows: Array) -> tuple[int | None, list[int]]:
    """The column that numbers the chains, and those that count the draws, best first."""
    with np.errstate(invalid="ignore"):
        whole = [c for c in np.flatnonzero(rows[0] % 1 == 0).tolist() if not (rows[:, c] % 1).any()]
    chain = next((c for c, name in enumerate(names) if name in (".chain", "chain__")), None)
    chain = next((c for c in whole if is_named(names[c], CHAIN_NAMES)), chain)
    counters = [c for c, name in enumerate(names) if name in RESERVED]
    for column in sorted({*whole} - {chain, *counters}):
        steps, counts = np.diff(rows[:, column]), np.unique(rows[:, column], return_counts=True)[1]
        usual = middle(steps) if len(steps) else 1
        # The count starts again with each chain, so a few steps may differ.
        steady = usual > 0 and np.sum(steps == usual) >= 0.9 * len(steps) > 3
        # In shuffled rows, or with the chains interleaved, each count occurs once for each chain.
        even = counts.min() == counts.max() <= len(counts)
        counters += [column] * bool(steady or (even and is_named(names[column], COUNTER_NAMES)))
    return chain, sorted(counters, key=lambda c: not is_named(names[c], COUNTER_NAMES))


def _by_chain(table: InputTable, rows: Array, chain: int | None, counters: list[int]) -> Indices:
    """The rows of each chain, in the order of their iterations."""
    name, chains = table.name, np.ones(len(rows)) if chain is None else rows[:, chain]
    steps = rows[:, counters[0]] if counters else np.arange(len(rows))
    for row in np.flatnonzero(~np.isfinite(chains + steps))[:1]:
        raise InputError(f"{name}: row {row + 1} of the draws lacks its chain or its iteration")
    order = np.lexsort((steps, chains))
    for row in order[1:][(np.diff(chains[order]) == 0) & (np.diff(steps[order]) == 0)][:1]:
        remedy = "add a .chain column" if chain is None else "give each chain its own number"
        remedy = "if this is CODA, give its index file" if table.columns == ["1", "2"] else remedy
        raise InputError(f"{name}: chain {chains[row]:g} has draw {steps[row]:g} twice; {remedy}")
    numbers, lengths = np.unique(chains, return_counts=True)
    _check_lengths({f"chain {c:g} of {name}": n for c, n in zip(numbers, lengths, strict=True)})
    return order.reshape(len(numbers), -1)


def _with_chains_in_names(file: Chains) -> Chains:
    """Columns named like chain1 and chain2, or mu.chain1, are chains and not variables."""
    found = [re.search(CHAIN_IN_NAME, name) for name in file.variables]
    places = {(m[1], m.string.replace(m[0], "") or "x"): c for c, m in enumerate(found) if m}
    chains, variables = (list(dict.fromkeys(key[side] for key in places)) for side in (0, 1))
    if len(file.draws) > 1 or not len(found) == len(places) == len(chains) * len(variables):
        return file
    columns = [[places[chain, variable] for variable in variables] for chain in chains]
    return file._replace(variables=variables, draws=file.draws[0][:, columns].swapaxes(0, 1).copy())


def _check_lengths(lengths: dict[str, int]) -> None:
    short, long = min(lengths, key=lengths.__getitem__), max(lengths, key=lengths.__getitem__)
    if lengths[short] != lengths[long]:
        found = f"{short} has {lengths[short]} draws and {long} has {lengths[long]}"
        raise InputError(f"chains must be of one length, but {found}")


def _saved_warm_up(comments: Sequence[str]) -> int:
    """The rows of warm-up that Stan's settings, above the header, say were saved."""
    settings = dict(re.findall(r"(\w+) *= *(\w+)", "\n".join(comments)))
    sweeps = settings.get("num_warmup", settings.get("warmup", "0"))
    thin = settings.get("thin", "1")
    saved = settings.get("save_warmup") in ("1", "true") and "fixed_param" not in settings.values()
    return -(-int(sweeps) // max(int(thin), 1)) if saved and (sweeps + thin).isdecimal() else 0


def _bracketed(name: str) -> str:
    """Stan's theta.1.2 as theta[1,2]."""
    stem, *indices = name.split(".")
    return f"{stem}[{','.join(indices)}]" if indices and all(map(str.isdigit, indices)) else name
