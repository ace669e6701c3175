"""Draws of Markov chains: a table with a chain column, a file for each chain, or an array."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from variate._support.arrays import Array, Indices
from variate._support.parallel import ordered_map
from variate._support.wording import listed
from variate.errors import InputError
from variate_cli.input import limits
from variate_cli.input.cells import check_distinct
from variate_cli.input.formats import read_frames
from variate_cli.input.frame import Frame, peeked, whole_array
from variate_cli.input.numerals import is_text
from variate_cli.input.options import ReadOptions
from variate_cli.input.shapes.roles import is_named, is_numeric, sample_of
from variate_cli.input.source import Purpose, open_source
from variate_cli.input.table import InputTable

CHAIN_NAMES = "chain|chainid"
COUNTER_NAMES = "|unnamed0|iter|iteration|draw|sample|state|gen|step"
RESERVED = (".iteration", ".draw", "iter__", "draw__")  # No parameter can have such a name.
CHAIN_IN_NAME = r"(?i)[\W_]*chain[\W_]?(\d+)[\W_]*"  # As in chain1, mu.chain2 or Chain_3.
DIVERGENT = "divergent__"

CodaIndex = dict[str, slice]  # The lines of each variable.


class Chains(NamedTuple):
    name: str
    variables: Sequence[str]
    draws: Array  # Shape (chains, n, variables).
    divergent: Array | None
    warm_up: int  # Saved warm-up draws that were dropped from each chain.


def read_chains(sources: Sequence[str], options: ReadOptions) -> Chains:
    opened = [(source, *_open(source, options)) for source in sources]
    indices = [_coda_index(first) for _, first, _ in opened]
    index = next(filter(None, indices), None)
    files = [
        _read_file(first, frames, index or _index_beside(source))
        for (source, first, frames), own in zip(opened, indices, strict=True)
        if not own
    ]
    if not files:
        raise InputError(f"{sources[0]} is a CODA index; give its chain files too")
    first, *others = files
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


def _open(source: str, options: ReadOptions) -> tuple[Frame, Iterator[Frame]]:
    return peeked(read_frames(open_source(source, options, Purpose(table=True))))


def _coda_index(frame: Frame) -> CodaIndex | None:
    """Each line of a CODA index is a name, and its first and last line in the chain files."""
    index, stop = {}, 0
    for _, cells in () if frame.heading.keyed else frame.rows():
        name, *span = cells or [""]
        if (
            len(span) != 2
            or span[0] != str(stop + 1)
            or not (is_text(name) and span[1].isdecimal())
        ):
            return None
        index[name], stop = slice(stop, int(span[1])), int(span[1])
    return index


def _index_beside(source: str) -> CodaIndex | None:
    """JAGS writes CODAindex.txt beside CODAchain1.txt, and WinBUGS a.ind beside a.out."""
    path = re.sub(r"\d*\.out$", ".ind", re.sub(r"chain\d+(?=\.\w+$)", "index", source))
    if path == source or not os.path.isfile(path):  # noqa: PTH113
        return None
    return _coda_index(_open(path, ReadOptions(delimiter="space"))[0])


def _read_file(first: Frame, frames: Iterator[Frame], index: CodaIndex | None) -> Chains:
    if first.array is not None and first.array.ndim == 3:
        draws = whole_array(first.heading, frames)
        numbers = [str(number + 1) for number in range(draws.shape[2])]
        return Chains(first.heading.name, first.heading.columns or numbers, draws, None, 0)
    if index:
        first.heading = first.heading._replace(options=first.heading.options._replace(header=False))
    table = InputTable(frames)
    warm_up = _saved_warm_up(table.comments)
    rows, texts = _read_rows(table, warm_up)
    if index:
        return _unstacked(table.name, rows, index)
    chain, counters = _bookkeeping(table.columns, rows)
    # Stan marks the sampler's own columns with __. Of these, only the log density must mix, and
    # it is 0 where nothing was sampled. R's posterior keeps importance weights in .log_weight.
    kept = [
        column
        for column, name in enumerate(table.columns)
        if column not in (chain, *counters, *texts)
        and name not in ("", ".log_weight")
        and (not name.endswith("__") or (name == "lp__" and rows[:, column].any()))
    ]
    if not kept:
        raise InputError(f"{table.name} has no variable among its columns, {listed(table.columns)}")
    names = [table.columns[column] for column in kept]
    check_distinct(table.name, names)
    order = _by_chain(table, rows, chain, counters)[:, warm_up:]
    divergent = table.find(DIVERGENT)
    return _with_chains_in_names(
        Chains(
            table.name,
            list(map(_bracketed, names)) if "lp__" in table.columns else names,
            rows[:, kept][order],
            None if divergent is None else rows[order, divergent],
            warm_up,
        )
    )


def _read_rows(table: InputTable, warm_up: int) -> tuple[Array, list[int]]:
    """Every column as numbers, and which columns hold text. A text becomes its checksum."""
    frames = filter(len, table.frames())
    first, columns = next(frames, None), range(len(table.columns))
    if first is None:
        raise InputError(f"{table.name} has no draws")
    texts = [column for column in columns if not is_numeric(sample_of(first, column, 3))]
    numeric = [column for column in columns if column not in texts]

    def read(frame: Frame) -> Array:
        values = frame.block(numeric, allow_missing=True)
        for column in texts:
            codes = [crc32(cell.encode(errors="replace")) for cell in frame.labels(column)]
            values = np.insert(values, column, codes, axis=1)
        return values

    blocks, size = [], 0
    for block in ordered_map(read, itertools.chain([first], frames), None):
        size += block.size
        limits.check_limit(table.name, "the number of values", size, limits.DATASET_CELLS)
        blocks.append(block)
    if sum(map(len, blocks)) <= warm_up:
        raise InputError(f"{table.name} has no draws after its warm-up")
    rows = np.concatenate(blocks)
    for column in texts:
        if np.ptp(rows[:, column]) and not is_named(table.columns[column], f"|{CHAIN_NAMES}"):
            raise InputError(
                f"{table.name}: the column {table.columns[column]} holds text; "
                "rename it to chain if it names the chains, or else remove it"
            )
    return rows, texts


def _bookkeeping(names: Sequence[str], rows: Array) -> tuple[int | None, list[int]]:
    """The column that numbers the chains, and those that count the draws, best first."""
    with np.errstate(invalid="ignore"):
        whole = [c for c in np.flatnonzero(rows[0] % 1 == 0).tolist() if not (rows[:, c] % 1).any()]
    chain = next((c for c, name in enumerate(names) if name in (".chain", "chain__")), None)
    chain = next((c for c in whole if is_named(names[c], CHAIN_NAMES)), chain)
    counters = [c for c, name in enumerate(names) if name in RESERVED]
    for column in whole:
        steps, counts = np.diff(rows[:, column]), np.unique(rows[:, column], return_counts=True)[1]
        usual = np.median(steps) if len(steps) else 1
        steady = usual > 0 and np.sum(steps == usual) >= 0.9 * len(steps) > 3
        # In shuffled rows, or with the chains interleaved, each count occurs once for each chain.
        even = counts.min() == counts.max() <= len(counts)
        named = is_named(names[column], COUNTER_NAMES) and (names[column] or steady)
        if column not in (chain, *counters) and (steady or (named and even)):
            counters.append(column)
    return chain, sorted(counters, key=lambda c: not is_named(names[c], COUNTER_NAMES[1:]))


def _by_chain(table: InputTable, rows: Array, chain: int | None, counters: list[int]) -> Indices:
    """The rows of each chain, in the order of their iterations."""
    name = table.name
    chains = np.ones(len(rows)) if chain is None else rows[:, chain]
    steps = rows[:, counters[0]] if counters else np.arange(len(rows))
    for row in np.flatnonzero(~np.isfinite(chains + steps))[:1]:
        raise InputError(f"{name}: row {row + 1} of the draws lacks its chain or its iteration")
    order = np.lexsort((steps, chains))
    for row in order[1:][(np.diff(chains[order]) == 0) & (np.diff(steps[order]) == 0)][:1]:
        remedy = "add a .chain column" if chain is None else "give each chain its own number"
        remedy = (
            "if this is CODA, give its index file too" if table.columns == ["1", "2"] else remedy
        )
        raise InputError(f"{name}: chain {chains[row]:g} has draw {steps[row]:g} twice; {remedy}")
    numbers, lengths = np.unique(chains, return_counts=True)
    _check_lengths({f"chain {c:g} of {name}": n for c, n in zip(numbers, lengths, strict=True)})
    return order.reshape(len(numbers), -1)


def _unstacked(name: str, rows: Array, index: CodaIndex) -> Chains:
    """CODA holds one variable below another, each beside its iterations."""
    lines = max(span.stop for span in index.values())
    if rows.shape != (lines, 2):
        raise InputError(
            f"{name} does not fit its CODA index, which has {lines} lines of 2 numbers"
        )
    series = {variable: rows[span, 1] for variable, span in index.items()}
    _check_lengths({f"{variable} in {name}": len(draws) for variable, draws in series.items()})
    return Chains(name, list(series), np.column_stack(list(series.values()))[None], None, 0)


def _with_chains_in_names(file: Chains) -> Chains:
    """Columns named like chain1 and chain2, or mu.chain1, are chains and not variables."""
    found = [re.search(CHAIN_IN_NAME, name) for name in file.variables]
    places = {(m[1], m.string.replace(m[0], "") or "x"): c for c, m in enumerate(found) if m}
    chains, variables = (list(dict.fromkeys(key[side] for key in places)) for side in (0, 1))
    if len(file.draws) > 1 or not len(found) == len(places) == len(chains) * len(variables):
        return file
    columns = [[places[chain, variable] for variable in variables] for chain in chains]
    draws = np.ascontiguousarray(file.draws[0][:, columns].transpose(1, 0, 2))
    return file._replace(variables=variables, draws=draws)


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
    saved = settings.get("save_warmup") in ("1", "true") and "fixed_param" not in settings.values()
    if not (saved and sweeps and (sweeps + thin).isdecimal()):
        return 0
    return -(-int(sweeps) // max(int(thin), 1))


def _bracketed(name: str) -> str:
    """Stan's theta.1.2 as theta[1,2]."""
    stem, *indices = name.split(".")
    return f"{stem}[{','.join(indices)}]" if indices and all(map(str.isdigit, indices)) else name
