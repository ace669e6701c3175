"""The inverse Wishart distribution IW(df, scale), whose mean is scale / (df - p - 1)."""

from typing import TYPE_CHECKING, Unpack

from variate._random.streams import Draws
from variate._support.arrays import Array
from variate.multivariate import on_demand
from variate.multivariate.law import InverseWishartOptions, invwishart_law
from variate.multivariate.sampling import Emit, sampler
from variate.scale import ScaleLike

if TYPE_CHECKING:
    from variate.multivariate.density import invwishart_logpdf as logpdf
    from variate.multivariate.fit import invwishart_fit as fit
    from variate.multivariate.moments import invwishart_stats as stats
else:
    __getattr__, __dir__ = on_demand(
        globals(),
        logpdf="density:invwishart_logpdf",
        fit="fit:invwishart_fit",
        stats="moments:invwishart_stats",
    )

__all__ = ["draws", "fit", "logpdf", "sample", "stats"]


def sample(
    df: float,
    scale: ScaleLike,
    n: int = 1,
    *,
    seed: int | None = None,
    threads: int | None = None,
    start: int = 0,
    emit: Emit = "matrix",
    **options: Unpack[InverseWishartOptions],
) -> Array:
    """Draws number `start` to `start + n` of the seed's stream, with shape (n, p, p).

    `emit` and the options `project` and `jitter` are those of `wishart.sample`.
    """
    return draws(df, scale, n, seed=seed, start=start, emit=emit, **options).collect(threads)


def draws(
    df: float,
    scale: ScaleLike,
    n: int = 1,
    *,
    seed: int | None = None,
    start: int = 0,
    emit: Emit = "matrix",
    **options: Unpack[InverseWishartOptions],
) -> Draws:
    """The draws of `sample` as a stream of blocks, which takes constant memory."""
    return Draws(sampler(invwishart_law(df, scale, **options), emit), n, seed, start)
