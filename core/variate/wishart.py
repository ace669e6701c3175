"""The Wishart distribution W(df, scale), whose mean is df * scale."""

from typing import TYPE_CHECKING, Unpack

from variate._random.streams import Draws
from variate._support.arrays import Array
from variate.multivariate import on_demand
from variate.multivariate.law import WishartOptions, wishart_law
from variate.multivariate.sampling import Emit, sampler
from variate.scale import ScaleLike

if TYPE_CHECKING:
    from variate.multivariate.characteristic import wishart_cf as cf
    from variate.multivariate.density import wishart_logpdf as logpdf
    from variate.multivariate.fit import wishart_fit as fit
    from variate.multivariate.moments import wishart_stats as stats
    from variate.multivariate.multigamma import log_multigamma
else:
    __getattr__, __dir__ = on_demand(
        globals(),
        cf="characteristic:wishart_cf",
        logpdf="density:wishart_logpdf",
        fit="fit:wishart_fit",
        stats="moments:wishart_stats",
        log_multigamma="multigamma:log_multigamma",
    )

__all__ = ["cf", "draws", "fit", "log_multigamma", "logpdf", "sample", "stats"]


def sample(
    df: float,
    scale: ScaleLike,
    n: int = 1,
    *,
    seed: int | None = None,
    threads: int | None = None,
    start: int = 0,
    emit: Emit = "matrix",
    **options: Unpack[WishartOptions],
) -> Array:
    """Draws number `start` to `start + n` of the seed's stream, with shape (n, p, p).

    `emit` gives instead each draw's lower "cholesky" factor, "correlation" matrix, rising
    "eigenvalues" (n, p), "logdet" or "trace" (n,). The options are:

    project: a matrix C with p columns, to draw from the law of C W C'.
    jitter: added to the diagonal of the scale.
    noncentrality: a semidefinite matrix M, which makes the mean df * scale + M.
    allow_singular: accept a whole df up to p - 1, or a semidefinite scale.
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
    **options: Unpack[WishartOptions],
) -> Draws:
    """The draws of `sample` as a stream of blocks, which takes constant memory."""
    return Draws(sampler(wishart_law(df, scale, **options), emit), n, seed, start)
