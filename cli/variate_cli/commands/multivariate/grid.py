"""One law for each combination of the values that lists and ranges give, such as --df 5:20:5."""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from itertools import product
from typing import Any, NamedTuple

from variate._support.progress import tracked
from variate.errors import InputError, VariateError
from variate_cli.commands.multivariate.options import Given, law_maker
from variate_cli.input.options import ReadOptions
from variate_cli.input.sweep import MOST_VALUES, Sweep
from variate_cli.output.gaps import Gaps
from variate_cli.output.results import Record


class Answers(NamedTuple):
    """Each cell's numbers, with its law and its answer. An impossible cell has None for both."""

    cells: list[dict[str, float]]
    laws: list[Any]
    answers: list[Any]

    @property
    def ok(self) -> bool:
        return all(law is not None for law in self.laws)

    @property
    def first_law(self) -> Any:
        return next(law for law in self.laws if law is not None)

    def rows(self, kept: Sequence[str]) -> list[Record]:
        """Each answer's rows, after its cell's numbers.

        An impossible cell has another's rows, of which only the `kept` keys are not emptied.
        """
        model = next(rows for rows in self.answers if rows is not None)
        empty = [{key: row[key] if key in kept else None for key in row} for row in model]
        return [
            {**cell, **row}
            for cell, rows in zip(self.cells, self.answers, strict=True)
            for row in (empty if rows is None else rows)
        ]


class LawGrid:
    """The files that the options name are read once."""

    def __init__(self, family: str, given: Given, reading: ReadOptions) -> None:
        lists = {name: value for name, value in given.items() if isinstance(value, Sweep)}
        self.varying = {name: list(map(float, own)) for name, own in lists.items() if len(own) > 1}
        if math.prod(map(len, self.varying.values())) > MOST_VALUES:
            raise InputError(f"the lists make more than {MOST_VALUES:,} combinations")
        firsts = {name: float(values[0]) for name, values in lists.items()}
        self._make = law_maker(family, {**given, **firsts}, reading)

    def only_law(self, remedy: str) -> Any:
        """For what cannot be given for several laws."""
        if self.varying:
            raise InputError(f"--{next(iter(self.varying))} has several values; {remedy}")
        return self._make()

    def answer(self, question: Callable[[Any], Any]) -> Answers:
        """Impossible cells are counted on standard error. If all are, the first is the error."""
        cells = [
            dict(zip(self.varying, each, strict=True)) for each in product(*self.varying.values())
        ]
        found, gaps, errors = Answers(cells, [], []), Gaps(), []
        # With one cell, the progress that matters is that of its own work.
        progress = tracked("laws", len(cells)) if self.varying else nullcontext(lambda _: None)
        with progress as advance:
            for cell in cells:
                try:
                    law = self._make(**cell)
                    answer = question(law)
                except VariateError as error:
                    law = answer = None
                    errors.append(error.with_traceback(None))
                    place = ", ".join(f"{name} = {value:.15g}" for name, value in cell.items())
                    gaps.add(f"{place}: {error}")
                found.laws.append(law)
                found.answers.append(answer)
                advance(1)
        if len(errors) == len(cells):
            raise errors[0]
        gaps.report(len(cells))
        return found

    def fields(self, law: Any) -> dict[str, Any]:
        """What JSON records of the parameters. `--from` reads them back."""
        settings = saved_settings(law)
        if self.varying and self._make.keywords.get("mean") is not None and len(law.shape) == 2:
            settings.pop("scale", None)  # It differs from cell to cell.
        return settings | self.varying


def saved_settings(law: Any) -> dict[str, Any]:
    return {name: getattr(value, "matrix", value) for name, value in law.settings.items()}
