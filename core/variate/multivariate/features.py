"""What `emit` can give of each matrix, and the names of the numbers in it."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from variate._support.arguments import choice
from variate._support.labels import Labels
from variate.errors import InputError

Emit: TypeAlias = str | Sequence[str]  # A feature, or several: in a list, or with commas between.


class Feature(NamedTuple):
    prefix: str  # Of its columns' names.
    axes: int  # 2 for a matrix, 1 for a vector and 0 for a number.
    is_labelled: bool = True  # Whether its entries belong to the law's variables.
    is_symmetric: bool = True
    has_unit_diagonal: bool = False
    is_ratio: bool = False  # Whether it is the same for every multiple of the matrix.
    needs_inverse: bool = False


FEATURES = {
    "matrix": Feature("W", 2),
    "cholesky": Feature("L", 2, is_symmetric=False),
    "correlation": Feature("Cor", 2, has_unit_diagonal=True, is_ratio=True),
    "inverse": Feature("inverse", 2, needs_inverse=True),
    "partial": Feature("partial", 2, has_unit_diagonal=True, is_ratio=True, needs_inverse=True),
    "sd": Feature("sd", 1),
    "eigenvalues": Feature("eigenvalue", 1, is_labelled=False),
    "shares": Feature("share", 1, is_labelled=False, is_ratio=True),
    "condition": Feature("condition", 0, is_ratio=True, needs_inverse=True),
    "logdet": Feature("logdet", 0),
    "trace": Feature("trace", 0),
}


def feature_names(emit: Emit | None) -> tuple[str, ...]:
    """The checked names of the features that are asked for."""
    if emit is None:
        return ("matrix",)
    given = emit.split(",") if isinstance(emit, str) else emit
    if not isinstance(given, Sequence) or not given:
        raise InputError(f"`emit` must be a feature's name or a list of them, not {emit!r}")
    names = tuple(choice("`emit`", str(name).strip().lower(), FEATURES) for name in given)
    if len(set(names)) < len(names):
        raise InputError(f"`emit` lists {max(names, key=names.count)} twice")
    return names


class Column(NamedTuple):
    """One real number of a draw."""

    name: str
    place: int  # In the draw's flat view in doubles.
    feature: str
    entry: tuple[int, ...]  # Within the feature.
    is_imaginary: bool = False

    @property
    def is_above_diagonal(self) -> bool:
        return len(self.entry) == 2 and self.entry[0] < self.entry[1]

    @property
    def is_on_diagonal(self) -> bool:
        return len(self.entry) == 2 and self.entry[0] == self.entry[1]


class FeatureColumns(NamedTuple):
    """The real numbers in the draws of some features, side by side."""

    features: Sequence[str]
    dim: int
    labels: Labels
    is_complex: bool = False
    of_correlations: bool = False  # Whether the matrix itself has a unit diagonal.

    def every(self) -> Iterator[Column]:
        for feature, start in self._starts():
            for entry in self._entries(feature):
                yield from self._parts(feature, start, entry)

    def varying(self, brief: bool = False) -> Iterator[Column]:
        """All but mirror images, zeros and ones. If `brief`, a matrix has one entry in each row."""
        for feature, start in self._starts():
            skipped = int(self.has_unit_diagonal(feature))
            if FEATURES[feature].axes < 2:
                entries = self._entries(feature)
            elif brief:
                entries = [(row, row - skipped) for row in range(skipped, self.dim)]
            else:
                entries = [(i, j) for i in range(self.dim) for j in range(i + 1 - skipped)]
            for entry in entries:
                parts = self._parts(feature, start, entry)
                yield from parts[:1] if parts[0].is_on_diagonal else parts

    def has_unit_diagonal(self, feature: str) -> bool:
        """A 1 x 1 matrix has nothing else to show, and so does not count."""
        is_correlation = feature == "matrix" and self.of_correlations
        return (is_correlation or FEATURES[feature].has_unit_diagonal) and self.dim > 1

    def name(self, feature: str, entry: tuple[int, ...], part: str = "") -> str:
        """Such as sd[stock]. A complex entry's `part` is "Re" or "Im"."""
        prefix = FEATURES[feature].prefix
        if part:
            stands_alone = feature == "matrix" or len(self.features) == 1
            prefix = part if stands_alone else f"{part}({prefix})"
        labels = self.labels if FEATURES[feature].is_labelled else None
        place = ",".join(labels[at] if labels else str(at + 1) for at in entry)
        return f"{prefix}[{place}]" if entry else prefix

    def width(self, feature: str) -> int:
        """How many real numbers it takes."""
        return int(self.dim ** FEATURES[feature].axes) * (2 if self.has_two_parts(feature) else 1)

    def has_two_parts(self, feature: str) -> bool:
        return self.is_complex and FEATURES[feature].axes == 2

    def _starts(self) -> Iterator[tuple[str, int]]:
        start = 0
        for feature in self.features:
            yield feature, start
            start += self.width(feature)

    def _entries(self, feature: str) -> list[tuple[int, ...]]:
        return list(product(range(self.dim), repeat=FEATURES[feature].axes))

    def _parts(self, feature: str, start: int, entry: tuple[int, ...]) -> list[Column]:
        flat = entry[0] * self.dim + entry[1] if len(entry) == 2 else sum(entry)
        if not self.has_two_parts(feature):
            return [Column(self.name(feature, entry), start + flat, feature, entry)]
        return [
            Column(self.name(feature, entry, "Re"), start + 2 * flat, feature, entry),
            Column(self.name(feature, entry, "Im"), start + 2 * flat + 1, feature, entry, True),
        ]
