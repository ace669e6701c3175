"""What commands return. Every format renders these same objects."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from variate.validate.verdict import Check
from variate_cli.output.flags import with_flags
from variate_cli.output.text import csv_lines

if TYPE_CHECKING:
    from variate._random.streams import Draws

Converted = TypeVar("Converted")
Record = Mapping[str, Any]


class Table(NamedTuple):
    """Cells for people to read: numbers, text, None for undefined, or a check's True or False."""

    columns: Sequence[str]  # Empty for no header.
    rows: Sequence[Sequence[Any]]
    title: str = ""
    digits: int = 6  # Unless --digits is given.
    together: range = range(0)  # Columns that stay in one panel when the table is folded.


Section = Table | str  # Text is a paragraph.
View = Callable[[], Iterable[Section]]


def record_table(records: Sequence[Record], title: str = "") -> Table:
    """One row per record, under their keys."""
    return Table(list(records[0]), [list(record.values()) for record in records], title)


def axis_names(labels: Sequence[str] | None, size: int) -> Sequence[str]:
    return labels or [str(index + 1) for index in range(size)]


def matrix_table(title: str, matrix: Any, labels: Sequence[str] | None) -> Table:
    names = axis_names(labels, len(matrix))
    rows = [[name, *row] for name, row in zip(names, matrix.tolist(), strict=True)]
    return Table(["", *names], rows, title)


class Report:
    """A finished answer: `document` as JSON, `records` as CSV or JSONL, `view` as tables.

    By default the records are the document alone, and the view lists its fields.
    """

    def __init__(
        self,
        document: Any,
        *,
        records: Callable[[], Iterable[Record]] | None = None,
        view: View | None = None,
        ok: bool = True,  # False exits with 1, after the report is written.
        aside: bool = False,  # True writes to standard error, leaving standard output for data.
    ) -> None:
        self.document = document
        self.records = records or (lambda: [document])
        self.view = view or (lambda: [Table([], list(document.items()))])
        self.ok = ok
        self.aside = aside


class Validation(Report):
    """Checks of `subject`, with further JSON fields and further sections below the checks."""

    def __init__(
        self,
        subject: str,
        checks: Sequence[Check],
        fields: Record | None = None,
        more: View = tuple,
        evidence: Mapping[str, Sequence[str]] | None = None,  # Lines for JUnit, by check.
    ) -> None:
        checks = [check._replace(detail=with_flags(check.detail)) for check in checks]

        def view() -> Iterator[Section]:
            yield Table([], [(check.ok, check.name, check.detail) for check in checks], subject)
            yield from more()
            failed = sum(not check.ok for check in checks)
            yield f"{failed} of {len(checks)} checks failed." if failed else "All checks passed."

        ok = all(checks)
        super().__init__(
            {"ok": ok, "checks": checks, **(fields or {})},
            records=lambda: [check._asdict() for check in checks],
            view=view,
            ok=ok,
        )
        self.subject = subject
        self.checks = checks
        self.evidence = evidence or {}


class MatrixReport(Report):
    """One square matrix, which every format writes so that it reads back exactly."""

    def __init__(
        self,
        matrix: Any,
        labels: Sequence[str] | None,
        document: Any = None,
        view: View | None = None,
    ) -> None:
        # With labels, the layout of pandas' orient="split".
        split = {"columns": labels, "index": labels, "data": matrix} if labels else matrix
        names = axis_names(labels, len(matrix))
        super().__init__(
            split if document is None else document,
            records=lambda: (dict(zip(names, row.tolist(), strict=True)) for row in matrix),
            view=view or (lambda: [matrix_table("", matrix, labels)]),
        )
        self.array = matrix
        self.labels = labels


class Sample(NamedTuple):
    """A stream of draws, each a number, a vector or a square matrix."""

    draws: "Draws"
    threads: int | None
    name: str  # What the columns' names start with, as in x, eigenvalue[1] or W[1,2].
    fields: Record  # What JSON gives before the draws.
    view: View
    labels: Sequence[str] | None = None
    symmetric: bool = False  # Exactly symmetric, so that only one triangle needs formatting.
    triangle: bool = False  # Write only the lower triangle.


class RowBlock(Protocol):
    """Some rows of a table, as each format needs them."""

    def __len__(self) -> int: ...
    def csv(self) -> bytes | memoryview: ...
    def jsonl(self, columns: Sequence[str]) -> bytes | memoryview: ...
    def columns(self) -> Sequence[Any]: ...


class RowMap(Protocol):
    def __call__(self, convert: Callable[[RowBlock], Converted], /) -> Iterator[Converted]:
        """`convert` of each block, in order, on whichever thread made the block."""


class Rows:
    """A table that is written as it is computed."""

    def __init__(
        self,
        columns: Sequence[str],
        map: RowMap,
        bare: RowMap | None = None,  # The answers alone, which a pipe gets by default.
        total: int | None = None,
    ) -> None:
        self.columns = columns
        self.map = map
        self.bare = bare
        self.total = total


class ArrayRows(Rows):
    """Rows that are also one `array`, which is what npy holds."""

    def __init__(
        self, columns: Sequence[str], map: RowMap, *, array: Any, total: int | None = None
    ) -> None:
        super().__init__(columns, map, total=total)
        self.array = array


class Cells:
    """A block of rows held as Python values."""

    def __init__(self, rows: Sequence[Sequence[Any]]) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def csv(self) -> bytes:
        return csv_lines(self.rows)

    def jsonl(self, columns: Sequence[str]) -> bytes:
        from variate_cli.output.json_text import json_line

        return b"".join(json_line(dict(zip(columns, row, strict=True))) for row in self.rows)

    def columns(self) -> Sequence[Any]:
        return list(zip(*self.rows, strict=True))


Result = Report | Sample | Rows
