"""`stats` and `sample` of the noncentral laws."""

from collections.abc import Iterator

from variate import NONCENTRAL
from variate_cli.commands.univariate.options import Parameters, distribution, required
from variate_cli.framework.options import Count, Plot, Seed, Start, Threads
from variate_cli.output.console import note_seed
from variate_cli.output.results import Report, Sample, Section, Table

LISTED_DRAWS = 50  # A table of more is a summary.


def stats(family: str, parameters: Parameters, plot: Plot = None) -> Report:
    """The mean, variance, skewness, excess kurtosis and median.

    A moment that does not exist is null. --plot draws the density and the cdf.

    Example: variate {family} stats {parameters}
    """
    law, values = distribution(family), required(parameters)
    found = law.stats(*values)._asdict()
    settings = ", ".join(f"{name} = {value:.15g}" for name, value in parameters.items())
    title = f"noncentral {NONCENTRAL[family]}: {settings}"
    if plot:
        from variate_cli.output.figures.density import save_density

        save_density(plot, title, law, values)
    rows = [("excess kurtosis" if k == "kurtosis" else k, v) for k, v in found.items()]
    return Report(found, view=lambda: [Table([], rows, title)])


def sample(
    family: str,
    parameters: Parameters,
    n: Count = 1,
    seed: Seed = None,
    start: Start = 0,
    threads: Threads = None,
) -> Sample:
    """Draw from the distribution.

    Example: variate {family} sample {parameters} -n 5 --seed 1
    """
    law, values = distribution(family), required(parameters)
    draws = law.draws(*values, n, seed=seed, start=start)
    note_seed(seed, draws.seed)

    def view() -> Iterator[Section]:
        if n <= LISTED_DRAWS:
            yield Table(["draw", "x"], list(enumerate(draws.collect(threads).tolist(), start + 1)))
            return
        from variate._support.running import pooled, tally

        found, theory = pooled(draws.map(tally, threads)), law.stats(*values)
        rows = [
            ("mean", float(found.mean), theory.mean),
            ("sd", float(found.deviation), theory.variance and theory.variance**0.5),
        ]
        yield Table(["", "draws", "theory"], rows, f"{n:,} draws")
        yield "For the draws themselves, add --format csv or -o FILE."

    fields = {"distribution": family, **parameters, "seed": draws.seed}
    return Sample(draws, threads, "x", fields | ({"start": start} if start else {}), view)
