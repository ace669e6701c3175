"""The bases of the laws of matrices, which turn a way to draw and a density into every verb."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np
from numpy.random import Generator

from variate._random.streams import Draws, Sampler
from variate._random.summary import SUMMARY_DRAWS, SummaryTable, quantile_levels, summarise
from variate._support.arrays import Array, ArrayLike
from variate._support.blas import single_threaded
from variate._support.frozen import Unfrozen
from variate._support.hermitian import is_complex
from variate._support.labels import Labels
from variate._support.parallel import ordered_map, thread_count
from variate._support.progress import tracked
from variate.errors import InputError
from variate.multivariate._broadcasting import LawArray, array_class, axes_of_values, count_axes
from variate.multivariate._factors import Factors
from variate.multivariate._marginals import Cdf, Marginal
from variate.multivariate._parameters import LawParameter
from variate.multivariate._sampling import matrix_sampler
from variate.multivariate._standardise import as_stack, check_sound, chunk_length
from variate.multivariate._triangles import log_determinants
from variate.multivariate._verbs import MatrixStats, MultivariateVerbs
from variate.multivariate.construction import Bartlett, Construction
from variate.multivariate.features import Column, Emit, FeatureColumns, feature_names
from variate.scale import Scale, entry_name, in_order_of

__all__ = [
    "Cdf",
    "Emit",
    "Expected",
    "LawParameter",
    "MatrixLaw",
    "MatrixStats",
    "MultivariateLaw",
    "Unfrozen",
]

NEVER_ARRAYS = {int, float, bool, type(None), Scale}
BRIEF_DIM = 30  # For more variables than this, a brief summary keeps to one entry of each row.


class Expected(NamedTuple):
    """Each has the shape of one draw, or is None if it has no closed form.

    For a complex draw, the deviation's two parts are those of its real and imaginary parts.
    """

    mean: Array | float | None = None
    deviation: Array | float | None = None

    def of(self, column: Column) -> tuple[float | None, float | None]:
        def figure(values: Any) -> float | None:
            if values is None:
                return None
            value = np.asarray(values)[column.entry]
            if np.isnan(value):
                return math.nan
            return float(value.imag if column.is_imaginary else value.real)

        return figure(self.mean), figure(self.deviation)


class MultivariateLaw(MultivariateVerbs):
    """What the laws of matrices and of vectors share.

    Given arrays of parameters, the class makes an array of laws, which is a subclass of it and has
    one law for each element. So a constructor and its hooks see only single values.
    """

    title: str  # In a sentence.
    moments_exist: str = ""  # When they are finite, as a sentence, if not always.
    of_correlations: ClassVar[bool] = False  # Whether every draw has a unit diagonal.
    complex: bool = False
    _axes: ClassVar[dict[str, float]]  # That one value of each parameter has.
    _array_class: ClassVar[type[LawArray]] = LawArray

    def __init_subclass__(cls) -> None:
        cls._axes = axes_of_values(getattr(cls, "parameters", ()))

    def __new__(cls, *positional: Any, **named: Any) -> Self:
        for name, value in (*zip(cls._axes, positional, strict=False), *named.items()):
            if type(value) in NEVER_ARRAYS:
                continue
            if count_axes(value) > cls._axes.get(name, math.inf):
                return cast(Self, object.__new__(array_class(cast(type, cls))))
        return object.__new__(cls)

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{self.name}({settings})"

    @property
    def settings(self) -> dict[str, Any]:
        """The parameters that define the law, after any jitter and projection."""
        held = {each.name: vars(self).get(each.name) for each in self.parameters}
        return {
            name: value for name, value in held.items() if value is not None and value is not False
        }

    def expected(self, emit: str | None = None) -> Expected:
        """The mean and standard deviation of what `sample` gives.

        Parameters
        ----------
        emit : str, optional
            One feature, as for `sample`.

        Returns
        -------
        Expected
            Its `mean` and `deviation` are None if they have no closed form.

        Examples
        --------
        >>> from variate import wishart
        >>> [float(value) for value in wishart(4, [[1, 0], [0, 1]]).expected("trace")]
        [8.0, 4.0]
        """
        return self._expected(emit or "matrix")

    def marginal(self, index: tuple[int, ...], emit: str | None = None) -> Cdf | None:
        """The distribution function of one entry of a draw, accurate enough to plot.

        Parameters
        ----------
        index : tuple of int
            Where the entry stands in a draw, counted from 0.
        emit : str, optional
            One feature, as for `sample`.

        Returns
        -------
        function of an array, or None
            None if the entry is constant or its law has no simple form.

        Examples
        --------
        >>> import numpy as np
        >>> from variate import wishart
        >>> cdf = wishart(5, np.eye(2)).marginal((1, 0), "correlation")
        >>> cdf(np.array([0.0, 0.5])).round(2).tolist()
        [0.5, 0.84]
        """
        if emit != "sd":
            return self._marginal(emit or "matrix", *index)
        variance = self._marginal("matrix", *index, *index)
        return variance.root() if isinstance(variance, Marginal) else None

    def summary(
        self,
        n: int = SUMMARY_DRAWS,
        *,
        quantiles: ArrayLike | None = None,
        emit: Emit | None = None,
        seed: int | None = None,
        rng: Generator | None = None,
        start: int = 0,
        threads: int | None = None,
        brief: bool = False,
    ) -> SummaryTable:
        """The mean, sd and quantiles of the draws of `sample`, from them all, in bounded memory.

        Parameters
        ----------
        n : int
            How many draws.
        quantiles : array_like, optional
            Their levels. By default, 0.01, 0.025, 0.05, 0.5, 0.95, 0.975 and 0.99.
        emit, seed, rng, start, threads
            As for `sample`.
        brief : bool
            Above 30 variables, keep to one entry of each row of a matrix.

        Returns
        -------
        SummaryTable
            A dict for each variable, with its `mean`, its `sd` and quantiles such as `q99.9`. Their
            Monte Carlo errors are `mcse_mean` and `mcse_q99.9`. `expected_mean` and `expected_sd`
            are those of theory, or None if they have no closed form.

        Examples
        --------
        >>> from variate import wishart
        >>> law = wishart(20, [[1, 0], [0, 1]])
        >>> row = law.summary(100_000, quantiles=0.95, emit="trace", seed=1)["trace"]
        >>> round(row["q95"]), row["expected_mean"]
        (56, 40.0)
        """
        draws = Draws(self._sampler(emit), n, seed, start, rng)
        columns = self._varying_columns(emit, brief and self.dim > BRIEF_DIM)
        expected = {name: self._expected(name) for name in {each.feature for each in columns}}
        return summarise(
            draws,
            [column.name for column in columns],
            quantiles,
            places=[column.place for column in columns],
            theory=[expected[column.feature].of(column) for column in columns],
            threads=threads,
        )

    def quantiles(self, levels: ArrayLike) -> SummaryTable:
        """The exact quantiles of each variance, each sd, and each other entry with a known law.

        They exist even where the moments do not.

        Parameters
        ----------
        levels : array_like
            Probabilities strictly between 0 and 1.

        Returns
        -------
        SummaryTable
            A dict for each variable, with its `mean`, its `sd` and quantiles such as `q50`.

        Examples
        --------
        >>> from variate import invwishart
        >>> row = invwishart(3, [[1, 0], [0, 1]]).quantiles([0.5, 0.9])["sd[1]"]
        >>> round(row["q50"], 4), round(row["q90"], 4)
        (0.8493, 2.1784)
        """
        named, columns, rows = quantile_levels(levels), self._exact_columns(), []
        expected = self._expected("matrix")
        with np.errstate(all="ignore"), tracked("variables", len(columns)) as advance:
            for column in columns:
                marginal = self.marginal(column.entry, column.feature)
                if isinstance(marginal, Marginal):
                    known = expected if column.feature == "matrix" else Expected()
                    mean, sd = marginal.moments() if marginal.moments else known.of(column)
                    values = marginal.ppf(np.array(list(named.values()))).tolist()
                    found = dict(zip(named, values, strict=True))
                    rows.append({"variable": column.name, "mean": mean, "sd": sd, **found})
                advance(1)
        if not rows:
            raise InputError(
                "no entry of this law has exact quantiles at these parameters; "
                "a `summary` of its draws gives them by simulation"
            )
        return SummaryTable(rows)

    def normal_scores(self, x: ArrayLike) -> Array:
        """Undo the law's construction: its draws give independent standard normals.

        This is how `validate_draws` judges the Wishart's relatives.

        Parameters
        ----------
        x : array_like or data frame
            Matrices of shape (..., p, p), or vectors of shape (..., p).

        Returns
        -------
        ndarray of shape (..., k)
            A score for each free entry, named in `score_names`. Outside the support, all are NaN.

        Examples
        --------
        >>> from variate import mvnormal
        >>> mvnormal([[4, 2], [2, 2]]).normal_scores([2, 3]).tolist()
        [1.0, 2.0]
        """
        self._require_density()
        stack, around = self._points(x)
        with np.errstate(all="ignore"), single_threaded():
            scores = self._normal_scores(stack)
        return scores.reshape(*around, scores.shape[1])

    @property
    def score_names(self) -> list[str]:
        """The entry that each normal score stands for."""
        raise NotImplementedError

    @property
    def construction(self) -> Construction | Bartlett:
        """What `validate_draws` may know of the draws, besides their normal scores."""
        return Construction()

    @property
    def stacked(self) -> Callable[[ArrayLike], tuple[Array, tuple[int, ...]]]:
        """From draws to one stack of them, in the law's order, and the shape they had around it.

        It checks their size alone. It is a property so that it does not count as a verb.
        """
        return self._points

    # The hooks.

    def _require_density(self) -> None:
        """Refuse parameters at which the law has no density, or none that is known."""

    def _normal_scores(self, stack: Array) -> Array:
        raise NotImplementedError

    def _logpdf(self, stack: Array) -> Array:
        """The log density of each matrix or vector of a stack. They are finite and symmetric."""
        raise NotImplementedError

    def _expected(self, feature: str) -> Expected:
        return Expected(self.mean(), self.std())

    def _marginal(self, feature: str, /, *index: int) -> Cdf | None:
        return None

    def _varying_columns(self, emit: Emit | None, brief: bool) -> list[Column]:
        """The numbers of a draw that a summary describes. Those of a vector are its variables."""
        names = self.labels or [f"V{place + 1}" for place in range(self.dim)]
        return [Column(name, place, "matrix", (place,)) for place, name in enumerate(names)]

    def _exact_columns(self) -> list[Column]:
        """Those whose law may be known."""
        return self._varying_columns(None, brief=False)

    def _points(self, x: ArrayLike) -> tuple[Array, tuple[int, ...]]:
        """`x` as a stack in the order of the labels, and the shape that `x` has around it."""
        raise NotImplementedError

    def _check_points(self, stack: Array) -> None:
        raise NotImplementedError

    def _evaluate(self, x: ArrayLike, threads: int | None) -> Array:
        self._require_density()
        stack, around = self._points(x)
        length = chunk_length(self.dim) * self.dim ** (2 - len(self.shape))

        def part(first: int) -> Array:
            chunk = stack[first : first + length]
            try:
                self._check_points(chunk)
                with np.errstate(all="ignore"):
                    return self._logpdf(chunk)
            except InputError as fault:
                index = None if fault.index is None else first + fault.index
                raise fault.at_row(index) from None

        if len(stack) <= length:
            if threads is not None:
                thread_count(threads)  # Refuse a bad count all the same.
            return part(0).reshape(around)
        parts = ordered_map(part, range(0, len(stack), length), threads)
        return np.concatenate(list(parts)).reshape(around)


class MatrixLaw(MultivariateLaw):
    """A law of symmetric positive definite matrices.

    A subclass names itself and lists its `parameters`. Its constructor checks them, and passes them
    to `_define`. It then writes `_draw_factors`, `_logpdf` and `_stats`.
    """

    least_pivot_df = math.inf  # Of the chi-squares behind a draw. Near 0, they underflow.
    _overflow_remedy: ClassVar[str] = "use a scale in smaller units"

    def _define(self, dim: int, labels: Labels = None, **attributes: object) -> None:
        self._freeze(dim=dim, shape=(dim, dim), labels=labels, **attributes)

    def _draw_factors(self, rng: Generator, stack: Array) -> Array:
        """The lower Cholesky factors of as many draws as `stack` holds, which may be overwritten.

        The first of them must not depend on how many there are.
        """
        raise NotImplementedError

    def _draw_logdets(self, rng: Generator, count: int) -> Array:
        """Those of the same draws. Replace this if a factor's diagonal can underflow."""
        return log_determinants(self._draw_factors(rng, np.empty((count, *self.shape))))

    def _logdet_variance(self) -> float | None:
        return None

    def _stats(self) -> MatrixStats:
        raise NotImplementedError

    @property
    def score_names(self) -> list[str]:
        places = np.argwhere(np.tri(self.dim, k=-1 if self.of_correlations else 0)).tolist()
        names = [entry_name(row, column, self.labels) for row, column in places]
        if not self.complex:
            return names
        below = [name for name, (row, column) in zip(names, places, strict=True) if row > column]
        return [*(f"Re{name}" for name in names), *(f"Im{name}" for name in below)]

    @cached_property
    def _factors(self) -> Factors:
        return _FactorsOf(self)

    def _sampler(self, emit: Emit | None) -> Sampler:
        remedy = f'{self._overflow_remedy}, or `emit="logdet"`, which stays exact'
        if emit in ("logdet", "condition"):
            remedy = "use a larger df"
        elif emit == "inverse":
            remedy = "use a larger df, or a scale in larger units"
        return matrix_sampler(self._factors, emit, remedy)

    def _columns(self, emit: Emit | None) -> FeatureColumns:
        features = feature_names(emit)
        return FeatureColumns(features, self.dim, self.labels, self.complex, self.of_correlations)

    def _varying_columns(self, emit: Emit | None, brief: bool) -> list[Column]:
        return list(self._columns(emit).varying(brief))

    def _exact_columns(self) -> list[Column]:
        """The variances and sds, and the correlations unless there are very many."""
        # A variance is real even in a complex law, and is named so.
        columns = self._columns(["matrix", "sd"])._replace(is_complex=False)
        if self.of_correlations:
            return list(columns._replace(features=["matrix"]).varying(self.dim > BRIEF_DIM))
        found = list(columns.varying(brief=True))
        if 1 < self.dim <= BRIEF_DIM:
            found += self._columns("correlation").varying()
        return found

    def _expected(self, feature: str) -> Expected:
        if feature == "matrix":
            return super()._expected(feature)
        if feature == "trace" and (mean := self.mean()) is not None:
            return Expected(float(np.trace(mean).real))
        if feature == "logdet" and (variance := self._logdet_variance()) is not None:
            return Expected(self._stats().expected_logdet, math.sqrt(variance))
        if feature == "sd":
            return self._expected_deviations()
        return Expected()

    def _expected_deviations(self) -> Expected:
        marginals = [self._marginal("matrix", at, at) for at in range(self.dim)]
        moments = [each.root_moments if isinstance(each, Marginal) else None for each in marginals]
        return Expected() if None in moments else Expected(*np.array(moments).T)

    def _points(self, x: ArrayLike) -> tuple[Array, tuple[int, ...]]:
        stack, around = self._matrices(x)
        if is_complex(stack):
            raise InputError(f"the matrices are complex, but {self.name} is real only")
        return stack, around

    def _matrices(self, x: ArrayLike) -> tuple[Array, tuple[int, ...]]:
        matrices = in_order_of(self.labels, x, "x")
        stack = as_stack(matrices)
        if (size := stack.shape[1]) != self.dim:
            own = "the scale is" if hasattr(self, "scale") else "`dim` asks for"
            raise InputError(f"the matrices are {size} x {size}, but {own} {self.dim} x {self.dim}")
        return stack, matrices.shape[:-2]

    def _check_points(self, stack: Array) -> None:
        check_sound(stack, 0, self.labels)


class _FactorsOf(Factors):
    """A law's two ways to draw, in the form that `matrix_sampler` takes."""

    def __init__(self, law: MatrixLaw) -> None:
        super().__init__(law.dim, law.labels)
        self.law = law

    def draw(self, rng: Generator, stack: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.require(self.law._draw_factors(rng, stack), float, ["C", "W"])

    def log_determinants(self, rng: Generator, count: int) -> Array:
        with np.errstate(all="ignore"):
            return self.law._draw_logdets(rng, count)
