"""CSV: a header, then one row per record or draw."""

from itertools import islice

from variate_cli.output.results import MatrixReport, Report, Rows, Sample
from variate_cli.output.sink import Sink
from variate_cli.output.text import csv_line, csv_lines

RECORDS_AT_ONCE = 10_000
VALUES_AT_ONCE = 2**16


def write_report(report: Report, sink: Sink) -> None:
    records, started = iter(report.records()), False
    while some := list(islice(records, RECORDS_AT_ONCE)):
        header = b"" if started else csv_line(some[0])
        sink.write(header + csv_lines([list(record.values()) for record in some]))
        started = True


def write_matrix(report: MatrixReport, sink: Sink) -> None:
    from variate_cli.output.numbers import Numbers

    if report.labels:
        sink.write(csv_line(["", *report.labels]))
    starts = (csv_line([label, ""])[:-1] for label in report.labels or ())
    step = VALUES_AT_ONCE // len(report.array) + 1
    for first in range(0, len(report.array), step):
        lines = bytes(Numbers(report.array[first : first + step]).csv()).splitlines(keepends=True)
        sink.write(b"".join(next(starts, b"") + line for line in lines))


def write_rows(rows: Rows, sink: Sink) -> None:
    sink.stream(rows.map, lambda block: block.csv(), rows.total, head=csv_line(rows.columns))


def write_sample(sample: Sample, sink: Sink) -> None:
    from variate_cli.output.draws import Entries
    from variate_cli.output.numbers import CSV, row_pattern

    entries = Entries(sample)
    encode = entries.encoder(row_pattern(len(entries.written)), CSV)
    sink.stream(entries.blocks, encode, sample.draws.count, head=entries.csv_header())


WRITERS = {MatrixReport: write_matrix, Report: write_report, Rows: write_rows, Sample: write_sample}
