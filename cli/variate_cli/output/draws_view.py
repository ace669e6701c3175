"""Draws of a matrix or vector law for a terminal: a few in full, many as a summary."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from variate._random.streams import Draws
from variate._support.hermitian import as_doubles
from variate.multivariate.base import BRIEF_DIM, MultivariateLaw
from variate.multivariate.features import FEATURES, FeatureColumns
from variate_cli.output.draws_summary import summary_sections
from variate_cli.output.results import Section, Table, matrix_table

FEW_DRAWS = 10

Index = tuple[int, ...]


class Emitted(NamedTuple):
    """A law's stream of draws, or of some features of each."""

    law: MultivariateLaw
    features: tuple[str, ...] | None  # None for vectors.
    draws: Draws
    threads: int | None

    @property
    def emit(self) -> str | None:
        return ",".join(self.features) if self.features else None

    @property
    def columns(self) -> FeatureColumns:
        law = self.law
        return FeatureColumns(
            self.features or (), law.dim, law.labels, law.complex, law.of_correlations
        )

    @property
    def variables(self) -> Sequence[str]:
        """The names of a vector law's columns."""
        return self.law.labels or [f"V{index + 1}" for index in range(self.law.dim)]

    @property
    def has_unit_diagonal(self) -> bool:
        return self.emit in FEATURES and self.columns.has_unit_diagonal(str(self.emit))

    def title(self, count: int) -> str:
        return f"{count:,} draws: {described(self.law)}"

    def entry_name(self, index: Index, longest: int) -> str:
        """Of one feature, with its labels cut short. For a complex entry, that of its real part."""
        if not self.emit:
            return self.variables[index[0]][:longest]
        labels = self.law.labels and tuple(label[:longest] for label in self.law.labels)
        part = "Re" if self.columns.has_two_parts(self.emit) else ""
        return self.columns._replace(labels=labels).name(self.emit, index, part)


def described(law: MultivariateLaw, varying: Collection[str] = ()) -> str:
    """As in "Wishart, p = 3, df = 20", less the parameters that vary."""
    numbers = [
        f"{name} = {value:.15g}"
        for name, value in law.settings.items()
        if isinstance(value, float) and name not in varying
    ]
    return ", ".join([law.title, f"p = {law.dim}", *numbers])


def moments_notes(law: MultivariateLaw, features: Collection[str] | None) -> list[str]:
    """Why the means and sds of these features will not settle, if they will not."""
    grow_with_the_draw = {"matrix", "trace", "eigenvalues", "sd", "cholesky"}
    is_concerned = features is None or not grow_with_the_draw.isdisjoint(features)
    if not (law.moments_exist and is_concerned):
        return []
    deviations = np.asarray(law.expected().deviation)
    return [] if np.isfinite(deviations).all() else [law.moments_exist]


def view(emitted: Emitted) -> Iterator[Section]:
    draws = emitted.draws
    if draws.count > FEW_DRAWS:
        yield from _summary(emitted)
        return
    numbered = enumerate(draws.collect(emitted.threads), draws.start + 1)
    if len(draws.shape) == 2:
        for number, matrix in numbered:
            yield matrix_table(f"Draw {number}", matrix, emitted.law.labels)
        return
    places = {column.name: column.place for column in emitted.columns.varying()}
    places = places or {name: place for place, name in enumerate(emitted.variables)}
    rows = [
        [str(number), *as_doubles(np.ravel(draw))[list(places.values())].tolist()]
        for number, draw in numbered
    ]
    yield Table(["draw", *places], rows)


def _summary(emitted: Emitted) -> Iterator[Section]:
    law, features, draws, threads = emitted
    rows = law.summary(
        draws.count, emit=features, seed=draws.seed, start=draws.start, threads=threads, brief=True
    )
    yield from summary_sections(rows, emitted.title(draws.count))
    yield from moments_notes(law, features)
    if law.dim > BRIEF_DIM and any(FEATURES[name].axes == 2 for name in features or ()):
        shown = "correlations of neighbours are" if emitted.has_unit_diagonal else "diagonal is"
        yield f"Only the {shown} shown. --summary has every entry."
    yield "For the draws themselves, add --format csv or -o FILE."
