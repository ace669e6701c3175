"""`stats` and `sample` of the scalar laws."""

from collections.abc import Iterator, Sequence
from typing import Any

from variate._support.progress import tracked
from variate.errors import InputError, VariateError
from variate.univariate.base import ScalarStats
from variate_cli.commands.univariate.options import Parameters, Settings, distribution, spelled
from variate_cli.framework.options import Count, Plot, Seed, Start, Threads
from variate_cli.output.console import note_seed
from variate_cli.output.gaps import Gaps
from variate_cli.output.results import Record, Report, Sample, Section, Table, record_table

LISTED_DRAWS = 50  # A table of more is a summary.


def stats(family: str, parameters: Parameters, plot: Plot = None) -> Report:
    """The mean, variance, skewness, excess kurtosis and median.

    A moment is infinite if it diverges, and null if it is undefined. --plot draws the density and
    the cdf.

    Example: variate {family} stats {parameters}
    """
    law = distribution(family)
    settings = Settings.of(law, parameters)
    combinations, varying = settings.combinations(), settings.varying
    fixed = spelled(combinations[0], [name for name in parameters if name not in varying])
    title = f"{family}: {fixed}" if fixed else family
    records, possible = _stats_records(law, combinations, varying)
    if plot:
        from variate_cli.output.figures.density import save_densities

        save_densities(plot, title, {spelled(each, varying): law(**each) for each in possible})

    def view() -> Iterator[Section]:
        shown = [{_in_words(key): value for key, value in each.items()} for each in records]
        yield record_table(shown, title) if varying else Table([], [*shown[0].items()], title)

    document = records if varying else records[0]
    return Report(document, records=lambda: records, view=view, ok=len(possible) == len(records))


def _stats_records(
    law: Any, combinations: Sequence[Record], varying: Sequence[str]
) -> tuple[list[Record], list[Record]]:
    """A record for each combination, and those combinations that have an answer."""
    records: list[Record] = []
    possible, gaps, first_error = [], Gaps(), None
    with tracked("rows", len(combinations)) as advance:
        for values in combinations:
            try:
                found = law.stats(**values)._asdict()
                possible.append(values)
            except VariateError as error:
                reason = f"{spelled(values, varying)}: {error}" if varying else str(error)
                first_error = first_error or type(error)(reason)
                gaps.add(reason)
                found = dict.fromkeys(ScalarStats._fields)
            records.append({name: values[name] for name in varying} | found)
            advance(1)
    if first_error and not possible:
        raise first_error
    gaps.report(len(records))
    return records, possible


def _in_words(key: str) -> str:
    return "excess kurtosis" if key == "kurtosis" else key


def sample(
    family: str,
    parameters: Parameters,
    n: Count = 1,
    seed: Seed = None,
    start: Start = 0,
    threads: Threads = None,
) -> Sample:
    """Draw from the distribution.

    A list or range of a parameter gives a column of draws for each of its values.

    Example: variate {family} sample {parameters} -n 5 --seed 1
    """
    settings = Settings.of(distribution(family), parameters)
    combinations, varying = settings.combinations(), settings.varying
    values = combinations[0] | {name: [each[name] for each in combinations] for name in varying}
    labels = [spelled(each, varying).replace(" ", "") or "x" for each in combinations]
    if len(set(labels)) < len(labels):
        raise InputError("a list repeats a value; for more draws, raise -n")
    law = distribution(family)(**values)
    draws = law.draws(n, seed=seed, start=start)
    note_seed(seed, draws.seed)

    def view() -> Iterator[Section]:
        import numpy as np

        if n <= LISTED_DRAWS:
            rows = draws.collect(threads).reshape(n, len(labels)).tolist()
            yield Table(["draw", *labels], [[k, *row] for k, row in enumerate(rows, start + 1)])
            return
        from variate._support.running import pooled, tally

        found, theory = pooled(draws.map(tally, threads)), law.stats()
        columns = np.array([found.mean, theory.mean, found.deviation, theory.variance], float)
        columns[3] **= 0.5
        cells = np.where(np.isnan(columns), np.array(None), columns).reshape(4, -1).T.tolist()
        for label, row in zip(labels, cells, strict=True):
            title = f"{n:,} draws at {label}" if varying else f"{n:,} draws"
            yield Table(["", "draws", "theory"], [["mean", *row[:2]], ["sd", *row[2:]]], title)
        yield "For the draws themselves, add --format csv or -o FILE."

    fields = {"distribution": family, **values, "seed": draws.seed}
    fields |= {"start": start} if start else {}
    return Sample(draws, threads, "x", fields, view, labels if varying else None)
