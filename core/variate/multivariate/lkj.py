"""The LKJ distribution of correlation matrices."""

import copy
import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from variate._kernels.linalg import stacks
from variate._support.arguments import whole_number
from variate._support.arrays import Array, ArrayLike
from variate._support.frozen import Unfrozen
from variate.multivariate import _marginals
from variate.multivariate._factors import Factors, WishartFactors
from variate.multivariate._multigamma import LOG_PI, expected_log_share, log_rising, logdet_variance
from variate.multivariate._parameters import DIM
from variate.multivariate._scores import sums_after, t_scores
from variate.multivariate._standardise import Standardiser, deviances
from variate.multivariate._triangles import bartlett_factors, cholesky_each
from variate.multivariate.base import Cdf, LawParameter, MatrixLaw, MatrixStats
from variate.multivariate.construction import Construction, Edge
from variate.scale import MOST_DF, SYMMETRY_TOLERANCE, identity, positive_number


class LKJ(MatrixLaw):
    """The LKJ distribution of correlation matrices, whose density goes as det(X)^(eta - 1).

    It is the law of the correlations of a W(2 eta + p - 1, I) matrix (Lewandowski, Kurowicka and
    Joe 2009). Each correlation has mean 0 and variance 1 / (2 eta + p - 1).

    Parameters
    ----------
    dim : int
        The number of rows and of columns, p.
    eta : array_like
        Any positive number. At 1, all correlation matrices are equally likely. A larger eta favours
        the identity.

    Examples
    --------
    >>> from variate import lkj
    >>> lkj.sample(3, 2, 1000, seed=1).shape
    (1000, 3, 3)
    >>> round(lkj.pdf([[1, 0.3], [0.3, 1]], 2, 1), 12)  # One correlation, uniform from -1 to 1.
    0.5
    """

    name = "lkj"
    title = "LKJ"
    parameters = (
        DIM,
        LawParameter(
            "eta", "number", "The shape: 1 is uniform, and more favours the identity.", "2"
        ),
    )
    of_correlations = True
    _overflow_remedy = "use a smaller eta"
    eta: float

    def __init__(self, dim: int, eta: ArrayLike) -> None:
        dim, eta = whole_number("dim", dim, 1), positive_number("eta", eta, MOST_DF)
        self._define(dim, eta=eta, least_pivot_df=2 * eta if dim > 1 else math.inf)

    @cached_property
    def _dfs(self) -> Array:
        """Of the chi-square in each row of the Bartlett factor. Row i also has i normals."""
        return 2 * self.eta + np.arange(self.dim - 1.0, -1, -1)

    # Summaries.

    def _stats(self) -> MatrixStats:
        eye = np.eye(self.dim)
        logdet = math.fsum(expected_log_share(df, i) for i, df in enumerate(self._dfs.tolist()))
        mode = eye.copy() if self.eta > 1 or self.dim == 1 else None
        entropy = self._log_volume - (self.eta - 1) * logdet
        return MatrixStats(eye, mode, (1 - eye) / self._dfs[0], entropy, logdet)

    def _logdet_variance(self) -> float:
        whole, *rows = (logdet_variance(df, 1) for df in self._dfs.tolist())
        return math.fsum(row - whole for row in rows)

    def _marginal(self, emit: str, *index: int) -> Cdf | None:
        if emit not in ("matrix", "correlation") or index[0] == index[1]:
            return None
        return _marginals.null_correlation(self._dfs[1])

    # The density.

    @cached_property
    def _log_volume(self) -> float:
        """The log of the integral of |X|^(eta - 1), a product of B(1/2, eta + (k - 1)/2)^k."""
        shapes = {k: self.eta + (k - 1) / 2 for k in range(1, self.dim)}
        return math.fsum(k * (LOG_PI / 2 - log_rising(shape, 0.5)) for k, shape in shapes.items())

    def _logpdf(self, stack: Array) -> Array:
        # As tr X = p, the deviance is -log|X|, and it keeps its digits near the identity.
        deviance, _ = deviances(Standardiser(identity(self.dim), inverse=False), stack, 1.0)
        inside = np.isfinite(deviance) & _has_unit_diagonal(stack)
        return np.where(inside, (1 - self.eta) * deviance - self._log_volume, -np.inf)

    def _normal_scores(self, stack: Array) -> Array:
        """Those of the partial correlations of i and j, given the variables before j."""
        factors, (rows, columns) = cholesky_each(stack), np.tril_indices(self.dim, -1)
        rest = sums_after(factors**2)[:, rows, columns]
        scores = t_scores(factors[:, rows, columns], rest, self._dfs[columns + 1])
        inside = (factors[:, -1, -1] > 0) & _has_unit_diagonal(stack)
        return np.where(inside[:, None], scores, np.nan)

    @property
    def construction(self) -> Construction:
        return Construction("a correlation matrix", edges=self._edges)

    def _edges(self, relative: float, absolute: float) -> Iterator[Edge]:
        """The last score of each row, which is far out when the row's pivot is small."""
        total = 2 * self.eta + self.dim - 1
        error = max(relative, absolute) * total
        for row in range(1, self.dim):
            yield Edge(row * (row + 1) // 2 - 1, (total - row, total - row), (error, error), 0.5)

    # Sampling.

    @cached_property
    def _factors(self) -> Factors:
        # The first row is scaled to 1 whatever it holds, so it takes a df that cannot underflow.
        return _UnitRows(bartlett_factors(np.append(2.0, self._dfs[1:])))


class _UnitRows(Factors):
    """Bartlett factors with each row scaled to length 1."""

    def __init__(self, source: WishartFactors) -> None:
        super().__init__(source.dim, None)
        self.source = source

    def draw(self, rng: Generator, stack: Array) -> Array:
        factors = self.source.draw(rng, stack)
        stacks.normalise_rows(factors)
        return factors

    def fill(self, form: str, rng: Generator, out: Array) -> None:
        source = self.source if self.threads == 1 else self.source.shared_by(self.threads)
        if form in ("matrix", "correlation"):  # This way, the diagonal is exactly 1.
            source.fill("correlation", rng, out)
        elif form == "partial":
            source.fill(form, rng, out)
        else:
            super().fill(form, rng, out)

    def log_determinants(self, rng: Generator, count: int) -> Array:
        with np.errstate(all="ignore"):
            squares = self.source.draw(copy.deepcopy(rng), self.room(count)) ** 2
            pivots = np.log(squares.diagonal(axis1=1, axis2=2))
            # Only the last chi-square can underflow, and the determinant gives its logarithm.
            pivots[:, -1] = self.source.log_determinants(rng, count) - pivots[:, :-1].sum(axis=1)
            normals = np.log(np.tril(squares, -1).sum(axis=2))
            return np.asarray(0.0 - np.logaddexp(0, normals - pivots).sum(axis=1))

    def can_overflow(self) -> bool:
        return self.source.can_overflow()


def _has_unit_diagonal(stack: Array) -> NDArray[np.bool_]:
    """As nearly as mirror entries must agree."""
    gaps = np.abs(stack.diagonal(axis1=1, axis2=2) - 1)
    return np.asarray((gaps <= SYMMETRY_TOLERANCE).all(axis=1))


lkj = Unfrozen("lkj", LKJ)
