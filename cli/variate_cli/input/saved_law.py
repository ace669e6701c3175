"""A law's parameters, from the JSON that `fit`, `stats`, `sample` or a Gibbs posterior wrote."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from variate.errors import InputError
from variate_cli.input.options import Purpose, ReadOptions
from variate_cli.input.source import open_source

DRAWS_START = '"draws": [\n'  # As `sample` writes it, after all the parameters.


class SavedLaw(NamedTuple):
    source: str  # The file's name.
    law: str | None  # None if the file does not say.
    parameters: Mapping[str, Any]  # As JSON holds them, perhaps beside other things.
    labels: tuple[str, ...] | None

    def check_law(self, name: str) -> None:
        if self.law not in (None, name):
            raise InputError(
                f"{self.source} holds the parameters of {self.law}, which mean something else in "
                f"{name}; use {self.law}, or give them as options"
            )


def read_saved_law(path: str, reading: ReadOptions) -> SavedLaw:
    """The draws of a sample are left unread."""
    source = open_source(path, reading, Purpose())
    text = source.peek(r'"draws": \[\n|\A[^{]')
    head, draws, _ = text.partition(DRAWS_START)
    try:
        document = json.loads(f"{head}{draws}]}}" if draws else text)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise InputError(
            f"{source.name} is no JSON object; --from takes what fit, stats, sample or gibbs "
            "writes with --format json"
        )
    if "posterior" not in document:
        law, labels = document.get("distribution"), document.get("labels")
        parameters = document.get("parameters", document)
    elif document["posterior"] is None:
        raise InputError(
            f"the posterior in {source.name} has no closed form; save its draws with gibbs --draws"
        )
    else:
        law, labels, parameters = "invwishart", document.get("columns"), document["posterior"]
    if not isinstance(parameters, dict) or not isinstance(labels, list | None):
        raise InputError(f"{source.name} holds no law's parameters")
    return SavedLaw(source.name, law, parameters, tuple(map(str, labels)) if labels else None)
