"""One module per format. Its `WRITERS` maps each kind of result it can hold to a function."""

from collections.abc import Callable
from importlib import import_module

# Each format's module, and the extensions that choose it.
FORMATS: dict[str, tuple[str, ...]] = {
    "table": (),
    "csv": (".csv",),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "npy": (".npy",),
    "parquet": (".parquet",),
    "tsv": (".tsv",),
    "junit": (".xml",),
}


def writer(name: str, kind: type) -> Callable[..., None] | None:
    writers = import_module(f"{__name__}.{name}").WRITERS
    return next((writers[base] for base in kind.__mro__ if base in writers), None)
