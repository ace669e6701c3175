"""JSON: one document. Rows are an array of objects."""

from variate_cli.output.json_text import json_pieces, json_text
from variate_cli.output.results import Report, RowBlock, Rows, Sample
from variate_cli.output.sink import Sink

BYTES_AT_ONCE = 2**16


def write_report(report: Report, sink: Sink) -> None:
    text = bytearray()
    for piece in json_pieces(report.document):
        text += piece
        if len(text) >= BYTES_AT_ONCE:
            sink.write(bytes(text))
            text.clear()
    sink.write(bytes(text) + b"\n")


def write_rows(rows: Rows, sink: Sink) -> None:
    def encode(block: RowBlock) -> bytes:
        return b",\n" + bytes(block.jsonl(rows.columns)[:-1]).replace(b"\n", b",\n")

    sink.stream(rows.map, encode, rows.total, head=b"[", tail=b"\n]\n", skip=1)


def write_sample(sample: Sample, sink: Sink) -> None:
    from variate_cli.output.draws import Entries
    from variate_cli.output.numbers import JSON

    entries = Entries(sample)
    encode = entries.encoder(b",\n" + entries.nested_pattern(), JSON)
    head = json_text({**sample.fields, "draws": []}).removesuffix("]}").encode()
    sink.stream_draws(sample.draws, sample.threads, encode, head=head, tail=b"\n]}\n", skip=1)


WRITERS = {Report: write_report, Rows: write_rows, Sample: write_sample}
