"""Arrays of laws that draw in bulk, as when each draw has a scale, a df or a mean of its own.

A draw is one from the law with the identity for its scale, times the factor of its own scale. So
these classes never make a law for each element, unless options such as `project` require it.
"""

import math
from functools import partial
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from variate._kernels.linalg import screening
from variate._kernels.random.variates import Bits
from variate._kernels.relatives.chi_squares import to_log_chi_squares
from variate._random.streams import Fill, Sampler, split
from variate._support.arrays import Array, ArrayLike, Indices
from variate._support.broadcasting import common_shape
from variate._support.labels import align
from variate._support.parallel import ordered_map
from variate.errors import at_row
from variate.multivariate._broadcasting import LawArray
from variate.multivariate._factors import NEGLIGIBLE_PIVOT, Factors
from variate.multivariate._sampling import Emit, matrix_sampler
from variate.multivariate._triangles import (
    bartlett_factors,
    cholesky_each,
    left_multiply,
    log_determinants,
)
from variate.scale import LEAST_DF, SYMMETRY_TOLERANCE, as_scale, identity, surely_positive


class StackedLaws(LawArray):
    """The checks in bulk, and the sharing of one long run of draws among the laws."""

    _may_vary: ClassVar[tuple[str, ...]] = ("scale",)
    _standard: Any = None  # The first law, less what varies. None if each law must be made.
    _lows: Array | None = None  # The factor of each scale, if they vary.

    def _checked(self) -> Any:
        if not self._can_stack():
            return super()._checked()
        first = self._member(0)
        given = self._fixed | {name: each.at(0) for name, each in self._varying.items()}
        for name in self._varying.keys() & {"scale", "cov"}:
            self._freeze(_lows=self._checked_factors(name))
            given[name] = identity(first.dim, first.labels)
        self._freeze(_standard=self._law(**self._standard_parameters(first, given)))
        return first

    def _can_stack(self) -> bool:
        """Whether the laws are real, vary only as this class allows, and use no other option."""
        optional = {each.name for each in self._law.parameters if not each.example} | {"precision"}
        options = [self._fixed.get(name) for name in optional - set(self._may_vary)]
        uses_option = any(not isinstance(value, int | float | None) or value for value in options)
        values = [*self._fixed.values(), *(each.values for each in self._varying.values())]
        is_real = not any(np.iscomplexobj(getattr(value, "matrix", value)) for value in values)
        return is_real and not uses_option and set(self._varying) <= set(self._may_vary)

    def _settings_like(self, first: Any) -> dict[str, Any]:
        if self._standard is None:
            return super()._settings_like(first)
        varying = {
            name: each.values.reshape(self.batch + each.values.shape[1:])
            for name, each in self._varying.items()
        }
        return dict(first.settings) | varying

    def _standard_parameters(self, first: Any, given: dict[str, Any]) -> dict[str, Any]:
        """Check what varies besides the scale, and give the parameters of the standard law."""
        return given

    def _refuse(self, doubtful: Any) -> None:
        """A law's own constructor judges each doubtful element, and words the error."""
        for index in np.flatnonzero(doubtful).tolist():
            self._member(index)

    def _checked_factors(self, name: str) -> Array:
        scales, _, labels = self._varying[name]
        if (unsound := screening.first_unsound(scales, SYMMETRY_TOLERANCE)) >= 0:
            self._member(unsound)
        lows = cholesky_each(scales)
        with np.errstate(all="ignore"):
            shares = lows.diagonal(axis1=1, axis2=2) ** 2 / scales.diagonal(axis1=1, axis2=2)
        # A correlation matrix's smallest eigenvalue is above its determinant over e.
        least = np.divide(math.prod(shares.T), math.e)
        for index in np.flatnonzero(~(least > surely_positive(scales.shape[1]))).tolist():
            with at_row(index):
                lows[index] = as_scale(scales[index], labels=labels, name=name).factor
        return lows

    def _sampler(self, emit: Emit | None) -> Sampler:
        if self._standard is None:
            return super()._sampler(emit)
        one = self._standard._sampler(emit)
        shared = partial(self._shared_fill, emit, one.shape, one.block_size)
        block_size = max(one.block_size // math.prod(self.batch), 1)
        return Sampler(shared(1), self.batch + one.shape, block_size, one.overflow_remedy, shared)

    def _shared_fill(self, emit: Emit | None, shape: Any, length: int, threads: int) -> Fill:
        return partial(self._fill, emit, shape, length, threads)

    def _fill(
        self, emit: Emit | None, shape: Any, length: int, threads: int, rng: Generator, out: Array
    ) -> None:
        """The laws take turns along the draws, which are made in parts of this `length`."""
        draws = out.reshape(-1, *shape)

        def work(task: tuple[int, Generator]) -> None:
            first, own_rng = task
            part = draws[first : first + length]
            laws = np.arange(first, first + len(part)) % math.prod(self.batch)
            with np.errstate(all="ignore"):
                self._fill_part(emit, laws, own_rng, part)

        tasks = [(first, Generator(split(rng))) for first in range(0, len(draws), length)]
        list(ordered_map(work, tasks, threads))

    def _fill_part(self, emit: Emit | None, laws: Indices, rng: Generator, out: Array) -> None:
        raise NotImplementedError


class StackedMatrixLaws(StackedLaws):
    """Matrix laws whose scales vary."""

    def _fill_part(self, emit: Emit | None, laws: Indices, rng: Generator, out: Array) -> None:
        factors = self._standard_factors(laws)
        if self._lows is not None:
            factors = _Scaled(self._lows.take(laws, axis=0), factors)
        matrix_sampler(factors, emit, "").fill(rng, out)

    def _standard_factors(self, laws: Indices) -> Factors:
        return self._standard._factors  # type: ignore[no-any-return]


class StackedBartlettLaws(StackedMatrixLaws):
    """Wishart or inverse Wishart laws, whose df may vary too."""

    _may_vary = ("scale", "df")

    def _standard_parameters(self, first: Any, given: dict[str, Any]) -> dict[str, Any]:
        if "df" in self._varying:
            dfs = self._varying["df"].values
            self._refuse(~((dfs > max(first.dim - 1, LEAST_DF)) & (dfs < math.inf)))
        return given

    def _standard_factors(self, laws: Indices) -> Factors:
        if "df" not in self._varying:
            return super()._standard_factors(laws)
        return _EachWithItsDf(self._standard, self._varying["df"].values[laws])


class StackedVectorLaws(StackedLaws):
    """Vector laws whose scales or means vary."""

    _may_vary = ("scale", "cov", "mean")
    _centres: Array  # One row for each law, or one for all.

    def _standard_parameters(self, first: Any, given: dict[str, Any]) -> dict[str, Any]:
        centres = first.centre[None]
        if means := self._varying.get("mean"):
            self._refuse(~np.isfinite(means.values).all(axis=1))
            order = align(means.labels, "the mean", first.labels, "the matrix")
            centres = means.values.take(order, axis=1) if order else means.values
        self._freeze(_centres=centres)
        return given | {"mean": None}

    def _settings_like(self, first: Any) -> dict[str, Any]:
        settings = super()._settings_like(first)
        if self._standard is not None and "mean" in self._varying:  # In the order of the labels.
            settings["mean"] = self._centres.reshape(*self.batch, -1)
        return settings

    def _fill_part(self, emit: Emit | None, laws: Indices, rng: Generator, out: Array) -> None:
        self._standard._fill(rng, out)
        if self._lows is not None:
            out[...] = np.einsum("nij,nj->ni", self._lows.take(laws, axis=0), out)
        out += self._centres.take(laws, axis=0, mode="clip")

    def _evaluate(self, x: ArrayLike, threads: int | None) -> Array:
        if self._standard is None or self._lows is not None:
            return super()._evaluate(x, threads)
        first = self._member(0)
        points, around = first._points(x)
        first._check_points(points)
        common_shape({"x": around, "the parameters": self.batch})
        gaps = points.reshape(*around, first.dim) - self._centres.reshape(*self.batch, -1)
        return self._standard._evaluate(gaps, threads)  # type: ignore[no-any-return]


class _Scaled(Factors):
    """Each of the `standard` factors, times one of `lows`."""

    def __init__(self, lows: Array, standard: Factors) -> None:
        super().__init__(standard.dim, standard.labels)
        self.lows, self.standard = lows, standard

    def draw(self, rng: Generator, stack: Array) -> Array:
        return left_multiply(self.lows, self.standard.draw(rng, stack))

    def log_determinants(self, rng: Generator, count: int) -> Array:
        return log_determinants(self.lows) + self.standard.log_determinants(rng, count)

    def bounded(self) -> Factors:
        return _Scaled(self.lows, self.standard.bounded())


class _EachWithItsDf(Factors):
    """The factors of a Wishart or inverse Wishart `law`, with another df for each draw."""

    def __init__(self, law: Any, dfs: Array, least_pivot: float = 0.0) -> None:
        super().__init__(law.dim, law.labels)
        self.law, self.dfs, self.least_pivot = law, dfs, least_pivot

    def bounded(self) -> Factors:
        return _EachWithItsDf(self.law, self.dfs, NEGLIGIBLE_PIVOT)

    def draw(self, rng: Generator, stack: Array) -> Array:
        pivots = np.exp(self._log_pivots(rng) / 2).clip(min=self.least_pivot)
        factors = bartlett_factors(np.full(self.dim, 2)).draw(rng, stack)  # For its normals.
        factors.reshape(len(stack), -1)[:, :: self.dim + 1] = pivots
        return self.law._from_bartlett(factors)  # type: ignore[no-any-return]

    def log_determinants(self, rng: Generator, count: int) -> Array:
        log_ratios = self._log_pivots(rng).sum(axis=1) - self.dim * math.log(self.law.df)
        return self.law._density.logdet(log_ratios)  # type: ignore[no-any-return]

    def _log_pivots(self, rng: Generator) -> Array:
        pivots: Array = self.dfs[:, None] - self.law._df_steps
        to_log_chi_squares(Bits(split(rng)), pivots.reshape(-1))
        return pivots
