"""CSV: a header, then one row per record or draw. TSV is the same with another `Separator`."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import NamedTuple

from variate_cli.output.results import MatrixReport, Report, Rows, Sample
from variate_cli.output.sink import Chunk, Sink
from variate_cli.output.text import csv_line, csv_lines

RECORDS_AT_ONCE = 10_000
VALUES_AT_ONCE = 2**16


class Separator(NamedTuple):
    mark: bytes
    from_csv: Callable[[Chunk], Chunk]  # Takes whole lines.

    def header(self, line: bytes, sink: Sink) -> bytes:
        return b"" if sink.bare else bytes(self.from_csv(line))


def write_report(separator: Separator, report: Report, sink: Sink) -> None:
    records, started = iter(report.records()), False
    while some := list(islice(records, RECORDS_AT_ONCE)):
        header = b"" if started else separator.header(csv_line(some[0]), sink)
        lines = csv_lines([list(record.values()) for record in some])
        sink.write(header + separator.from_csv(lines))
        started = True


def write_matrix(separator: Separator, report: MatrixReport, sink: Sink) -> None:
    from variate_cli.output.numbers import Numbers

    if report.labels:
        sink.write(separator.header(csv_line(["", *report.labels]), sink))
    starts = (csv_line([label, ""])[:-1] for label in report.labels or ())
    step = VALUES_AT_ONCE // len(report.array) + 1
    for first in range(0, len(report.array), step):
        lines = bytes(Numbers(report.array[first : first + step]).csv()).splitlines(keepends=True)
        sink.write(separator.from_csv(b"".join(next(starts, b"") + line for line in lines)))


def write_rows(separator: Separator, rows: Rows, sink: Sink) -> None:
    header = separator.header(csv_line(rows.columns), sink)
    sink.stream(rows.map, lambda block: separator.from_csv(block.csv()), rows.total, head=header)


def write_sample(separator: Separator, sample: Sample, sink: Sink) -> None:
    from variate_cli.output.draws import Entries

    entries = Entries(sample)
    encode = entries.table_encoder(separator.mark)
    header = separator.header(entries.csv_header(), sink)
    sink.stream_draws(sample.draws, sample.threads, encode, head=header)


def writers(separator: Separator) -> dict[type, Callable[..., None]]:
    return {
        MatrixReport: partial(write_matrix, separator),
        Report: partial(write_report, separator),
        Rows: partial(write_rows, separator),
        Sample: partial(write_sample, separator),
    }


WRITERS = writers(Separator(b",", lambda lines: lines))
