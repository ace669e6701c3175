"""JSON Lines: one record or draw per line."""

from itertools import islice

from variate_cli.output.json_text import json_line
from variate_cli.output.results import Report, Rows, Sample
from variate_cli.output.sink import Sink


def write_report(report: Report, sink: Sink) -> None:
    lines = map(json_line, report.records())
    while some := b"".join(islice(lines, 10_000)):
        sink.write(some)


def write_rows(rows: Rows, sink: Sink) -> None:
    sink.stream(rows.map, lambda block: block.jsonl(rows.columns), rows.total)


def write_sample(sample: Sample, sink: Sink) -> None:
    from variate_cli.output.draws import Entries
    from variate_cli.output.numbers import JSON

    entries = Entries(sample)
    encode = entries.encoder(entries.line_pattern(), JSON)
    sink.stream_draws(sample.draws, sample.threads, encode)


WRITERS = {Report: write_report, Rows: write_rows, Sample: write_sample}
