"""Wishart draws for a terminal: a few in full, many as a summary beside theory."""

from collections.abc import Iterator

import numpy as np

from variate._random.streams import Draws
from variate.multivariate.law import Law
from variate.multivariate.sampling import Emit
from variate_cli.output.console import progress
from variate_cli.output.results import Section, Table, axis_names, matrix_table

FEW_DRAWS = 10
WIDEST_SUMMARY = 30  # For more variables than this, only the diagonal is summarised.


def describe(law: Law) -> str:
    family = "inverse " if law.inverse else "noncentral " if law.noncentrality else ""
    return f"{family}Wishart, p = {law.scale.dim}, df = {law.df:.15g}"


def view(law: Law, emit: Emit, name: str, draws: Draws, threads: int | None) -> Iterator[Section]:
    if draws.count > FEW_DRAWS:
        yield from _summary(law, emit, name, draws, threads)
        return
    numbered = enumerate(draws.collect(threads), draws.start + 1)
    if len(draws.shape) == 2:
        for number, matrix in numbered:
            yield matrix_table(f"Draw {number}", matrix, law.scale.labels)
    else:
        columns = [label for label, _ in _entries(name, draws.shape, law)]
        rows = [[str(number), *np.ravel(draw).tolist()] for number, draw in numbered]
        yield Table(["draw", *columns], rows)


def _summary(
    law: Law, emit: Emit, name: str, draws: Draws, threads: int | None
) -> Iterator[Section]:
    from variate._support.running import Tally, pooled, tally
    from variate.multivariate.expectations import expected

    def tallies() -> Iterator[Tally]:
        with progress("draws", draws.count) as advance:
            for part in draws.map(tally, threads):
                advance(part.size)
                yield part

    found, theory = pooled(tallies()), expected(law, emit)
    figures = {
        "mean": found.mean,
        "expected mean": theory.mean,
        "sd": found.deviation,
        "expected sd": theory.deviation,
    }
    known = {title: np.asarray(values) for title, values in figures.items() if values is not None}
    rows = [
        [label, *(float(values[index]) for values in known.values())]
        for label, index in _entries(name, draws.shape, law)
    ]
    yield Table(["", *known], rows, f"{draws.count:,} draws: {describe(law)}")
    if law.inverse and emit in ("matrix", "trace") and theory.deviation is None:
        yield "The mean exists only for df > p + 1, and the sd only for df > p + 3."
    if len(draws.shape) == 2 and law.scale.dim > WIDEST_SUMMARY:
        yield "Only the diagonal is shown."
    yield "For the draws themselves, add --format csv or -o FILE."


def _entries(name: str, shape: tuple[int, ...], law: Law) -> list[tuple[str, tuple[int, ...]]]:
    """The name and index of each entry to show. Of a matrix, that is the lower triangle."""
    dim = law.scale.dim
    if len(shape) < 2:
        return [(f"{name}[{i + 1}]", (i,)) for i in range(dim)] if shape else [(name, ())]
    axis = axis_names(law.scale.labels, dim)
    return [
        (f"{name}[{axis[i]},{axis[j]}]", (i, j))
        for i in range(dim)
        for j in range(0 if dim <= WIDEST_SUMMARY else i, i + 1)
    ]
