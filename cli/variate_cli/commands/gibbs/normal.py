"""`variate gibbs normal`."""

import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from variate_cli.commands.gibbs.options import RunOptions
from variate_cli.input.options import ReadOptions
from variate_cli.output.delivery import Output
from variate_cli.output.results import Report, Section, Table, axis_names

if TYPE_CHECKING:
    from variate._support.arrays import Array
    from variate._support.labels import NamedArrayLike
    from variate.gibbs import NormalRun

MOST_DIMENSIONS_SHOWN = 6  # Beyond it, the moments in the table are only means and variances.


def normal(
    cov: Annotated[str, Option(metavar="M", help="The covariance: a file, - or '1,0.8;0.8,1'.")],
    options: RunOptions,
    reading: ReadOptions,
    output: Output,
    mean: Annotated[str | None, Option(metavar="V", help="Default: zero.")] = None,
    lower: Annotated[str | None, Option(metavar="V", help="Lower bounds; -inf for none.")] = None,
    upper: Annotated[str | None, Option(metavar="V", help="Upper bounds; inf for none.")] = None,
    init: Annotated[
        str | None, Option(metavar="V", help="Where the chains start. Default: widely scattered.")
    ] = None,
) -> Report:
    """Sample a multivariate normal, one coordinate at a time.

    --lower and --upper truncate it to a box. A single number stands for every coordinate.
    Exits with 1 if R-hat shows that the chains have not converged.

    Example: variate gibbs normal --cov '1,0.8;0.8,1' --mean 1,2 --seed 1
    """
    from variate import gibbs
    from variate_cli.commands.gibbs.run_report import run_report
    from variate_cli.input.shapes.matrix import read_matrix, read_vector

    scale = read_matrix(cov, reading).as_scale()

    def vector(source: str | None, default: float, infinite: bool = False) -> "NamedArrayLike":
        if source is None:
            return default
        return read_vector(source, reading, infinite)

    run = gibbs.normal(
        scale,
        vector(mean, 0.0),
        lower=vector(lower, -math.inf, infinite=True),
        upper=vector(upper, math.inf, infinite=True),
        init=None if init is None else vector(init, 0.0),
        **options.keywords(),
    )
    sample_cov = run.sample_covariance()
    fields = {
        "prior": None,
        "target": {"mean": run.mean, "cov": scale.matrix, "bounds": run.box},
        "sample": {"mean": [row.mean for row in run.full_summary], "cov": sample_cov},
    }
    subject = "Truncated normal" if run.is_truncated else "Normal"
    return run_report(
        run, subject, options, output, fields, partial(_beside_target, run, sample_cov)
    )


def _beside_target(run: "NormalRun", sample_cov: "Array", whole: bool) -> Iterator[Section]:
    """Each sample moment with the target's in the next column."""
    from variate_cli.output.summary import digits_needed

    if not whole:
        yield "--format json has the sample's moments beside the target's."
        return
    dim = run.cov.dim
    names = axis_names(run.cov.labels, dim)
    target = "untruncated" if run.is_truncated else "target"
    rows = [[f"mean[{names[i]}]", run.full_summary[i].mean, run.mean[i]] for i in range(dim)]
    for i in range(dim):
        for j in range(i, dim if dim <= MOST_DIMENSIONS_SHOWN else i + 1):
            rows.append([f"cov[{names[i]},{names[j]}]", sample_cov[i, j], run.cov.matrix[i, j]])
    yield Table(["", "sample", target], rows, "Moments", max(map(digits_needed, run.full_summary)))
    if dim > MOST_DIMENSIONS_SHOWN:
        yield "The other covariances are too many to show; --format json has them."
