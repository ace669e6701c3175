"""Files of Markov chains: tables, CODA's files with their index, and arrays."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from variate.errors import InputError
from variate.tables import Chains, chains
from variate_cli.input.formats import read_frames
from variate_cli.input.frame import Frame, peeked
from variate_cli.input.numerals import is_text
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.shapes.dataset import FileTable
from variate_cli.input.source import open_source
from variate_cli.input.table import InputTable, numbered

CodaIndex = dict[str, slice]  # The lines of each variable.


def read_chains(
    sources: Sequence[str], options: ReadOptions, columns: str | None = None, **choices: Any
) -> Chains:
    """`columns` and `choices` are keywords of the library's `chains`."""
    opened = [(source, *_open(source, options)) for source in sources]
    indices = [_coda_index(first) for _, first, _ in opened]
    given_index = next(filter(None, indices), None)
    files = [
        _read_file(first, frames, given_index or _index_beside(source), choices)
        for (source, first, frames), own in zip(opened, indices, strict=True)
        if not own
    ]
    if not files:
        raise InputError(f"{sources[0]} is a CODA index; give its chain files too")
    return chains(files, columns=columns, exclude=choices.get("exclude"))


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


def _read_file(
    first: Frame, frames: Iterator[Frame], index: CodaIndex | None, choices: dict[str, Any]
) -> Chains:
    if first.array is not None and first.array.ndim == 3:
        return _from_arrays(first, frames)
    file = InputTable(frames, has_header=False if index else None)
    table = FileTable(file)
    if index:
        return _from_coda(table, index)
    with table.blamed():
        return chains(table, warm_up=_saved_warm_up(file.comments), **choices)


def _from_coda(table: FileTable, index: CodaIndex) -> Chains:
    """CODA holds one variable below another, each beside its iterations."""
    (batch,) = table.batches(range(len(table.headings)), (), (), math.inf)
    lines = max(span.stop for span in index.values())
    if batch.values.shape != (lines, 2):
        raise InputError(f"{table.name} does not fit its CODA index of {lines} lines of 2 numbers")
    draws = {name: batch.values[span, 1] for name, span in index.items()}
    short, long = (end(draws, key=lambda name: len(draws[name])) for end in (min, max))
    if len(draws[short]) != len(draws[long]):
        found = f"{short} has {len(draws[short])} draws and {long} has {len(draws[long])}"
        raise InputError(f"{table.name}: the variables must be of one length, but {found}")
    return Chains(table.name, list(draws), np.column_stack(list(draws.values()))[None])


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


def _saved_warm_up(comments: Sequence[str]) -> int:
    """The rows of warm-up that Stan's settings, above the header, say were saved."""
    settings = dict(re.findall(r"(\w+) *= *(\w+)", "\n".join(comments)))
    sweeps = settings.get("num_warmup", settings.get("warmup", "0"))
    thin = settings.get("thin", "1")
    saved = settings.get("save_warmup") in ("1", "true") and "fixed_param" not in settings.values()
    return -(-int(sweeps) // max(int(thin), 1)) if saved and (sweeps + thin).isdecimal() else 0
