"""`stats` and `sample` of the scalar laws."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, NamedTuple

from variate._support.progress import tracked
from variate.errors import InputError, VariateError, located
from variate_cli.commands.summary_options import DrawCount, SummaryOptions, quantiles_option
from variate_cli.commands.univariate.options import Parameters, Settings, distribution, spelled
from variate_cli.framework.options import Plot, Seed, Start, Threads
from variate_cli.input.sweep import Sweep
from variate_cli.output.console import note_seed
from variate_cli.output.draws_summary import summary_report, summary_sections
from variate_cli.output.gaps import Gaps
from variate_cli.output.results import Record, Report, Sample, Section, Table, record_table

LISTED_DRAWS = 50  # A table of more is a summary.


class ScalarGrid(NamedTuple):
    """A law for each combination of the options."""

    family: str
    combinations: Sequence[dict[str, Any]]
    varying: Sequence[str]

    @classmethod
    def of(cls, family: str, parameters: Parameters) -> "ScalarGrid":
        settings = Settings.of(distribution(family), parameters)
        return cls(family, settings.combinations(), settings.varying)

    @property
    def title(self) -> str:
        first = self.combinations[0]
        fixed = spelled(first, [name for name in first if name not in self.varying])
        return f"{self.family}: {fixed}" if fixed else self.family

    @property
    def values(self) -> dict[str, Any]:
        """Each parameter, as a list with a value for each law if it varies."""
        lists = {name: [each[name] for each in self.combinations] for name in self.varying}
        return self.combinations[0] | lists

    def records(self, ask: Callable[[Any], Record]) -> tuple[list[Record], dict[str, Any], bool]:
        """A record for each combination, the laws that had an answer by label, and whether all had.

        The record of an impossible combination is left empty.
        """
        answers: list[Record | None] = []
        laws, gaps, first_error = {}, Gaps(), None
        with tracked("rows", len(self.combinations)) as advance:
            for values in self.combinations:
                label = spelled(values, self.varying)
                try:
                    law = distribution(self.family)(**values)
                    answers.append(ask(law))
                    laws[label] = law
                except VariateError as error:
                    reason = f"{label}: {error}" if label else str(error)
                    first_error = first_error or type(error)(reason)
                    gaps.add(reason)
                    answers.append(None)
                advance(1)
        if first_error and not laws:
            raise first_error
        gaps.report(len(answers))
        model = next(filter(None, answers))
        empty = {key: value if key == "variable" else None for key, value in model.items()}
        records: list[Record] = [
            {**{name: values[name] for name in self.varying}, **(answer or empty)}
            for values, answer in zip(self.combinations, answers, strict=True)
        ]
        return records, laws, not gaps.count


def stats(
    family: str,
    parameters: Parameters,
    quantiles: Annotated[
        Sweep | None, quantiles_option("Give the mean, sd and these exact quantiles instead.")
    ] = None,
    plot: Plot = None,
) -> Report:
    """The mean, variance, skewness, excess kurtosis and median.

    A moment is infinite if it diverges, and null if it is undefined. --plot draws the density and
    the cdf.

    Example: variate {family} stats {parameters}
    """
    grid = ScalarGrid.of(family, parameters)
    records, laws, ok = grid.records(_moments if quantiles is None else _quantiles_at(quantiles))
    if plot:
        from variate_cli.output.figures.density import save_densities

        save_densities(plot, grid.title, laws)
    origin = {"distribution": family, "parameters": grid.values}  # As --from reads it back.
    if quantiles is not None:
        return summary_report(origin, records, grid.title, ok=ok)

    def view() -> Iterator[Section]:
        shown = [{_in_words(key): value for key, value in each.items()} for each in records]
        if grid.varying:
            yield record_table(shown, grid.title)
        else:
            yield Table([], list(shown[0].items()), grid.title)

    document = records if grid.varying else {**records[0], **origin}
    return Report(document, records=lambda: records, view=view, ok=ok)


def _moments(law: Any) -> Record:
    return dict(law.stats()._asdict())


def _quantiles_at(quantiles: Sweep) -> Callable[[Any], Record]:
    from variate._random.summary import quantile_levels

    levels = quantile_levels(quantiles)

    def row(law: Any) -> Record:
        found = {key: law.ppf(level) for key, level in levels.items()}
        mean, variance, *_ = law.stats()
        return {"variable": "x", "mean": mean, "sd": variance**0.5, **found}

    return row


def _in_words(key: str) -> str:
    return "excess kurtosis" if key == "kurtosis" else key


def sample(
    family: str,
    parameters: Parameters,
    summarising: SummaryOptions,
    n: DrawCount = None,
    seed: Seed = None,
    start: Start = 0,
    threads: Threads = None,
) -> Sample | Report:
    """Draw from the distribution.

    A list or range of a parameter gives a column of draws for each of its values, or with
    --summary a row.

    Example: variate {family} sample {parameters} -n 5 --seed 1
    """
    from variate._random.streams import resolve_seed

    grid, count = ScalarGrid.of(family, parameters), summarising.draw_count(n)
    stream = {"seed": resolve_seed(seed), "start": start}
    fields = {"distribution": family, **grid.values, "seed": stream["seed"]}
    if start:
        fields["start"] = start
    title = f"{count:,} draws: {grid.title}"
    result: Sample | Report
    if summarising.is_wanted:
        # Every law takes the same seed, so its row is the one that it would have alone.
        options = {"quantiles": summarising.quantiles, "threads": threads, **stream}
        records, _, ok = grid.records(lambda law: law.summary(count, **options)[0])
        result = summary_report({**fields, "n": count}, records, title, ok=ok)
    else:
        result = _draws(grid, count, stream, threads, fields, title)
    note_seed(seed, stream["seed"])
    return result


def _draws(
    grid: ScalarGrid, count: int, stream: Record, threads: int | None, fields: Record, title: str
) -> Sample:
    labels = [spelled(each, grid.varying).replace(" ", "") or "x" for each in grid.combinations]
    if len(set(labels)) < len(labels):
        raise InputError("a list repeats a value; for more draws, raise -n")
    with located(lambda index: f"{labels[index]}: " if grid.varying else ""):
        law = distribution(grid.family)(**grid.values)
    draws = law.draws(count, **stream)

    def view() -> Iterator[Section]:
        if count <= LISTED_DRAWS:
            rows = draws.collect(threads).reshape(count, len(labels)).tolist()
            numbered = enumerate(rows, stream["start"] + 1)
            yield Table(["draw", *labels], [[number, *row] for number, row in numbered])
            return
        named = zip(law.summary(count, threads=threads, **stream), labels, strict=True)
        yield from summary_sections([{**row, "variable": label} for row, label in named], title)
        yield "For the draws themselves, add --format csv or -o FILE."

    return Sample(draws, threads, "x", fields, view, labels if grid.varying else None)
