"""The bases of the laws of matrices, which turn a way to draw and a density into every verb."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from variate._random.streams import Sampler
from variate._support.arrays import Array, ArrayLike
from variate._support.blas import single_threaded
from variate._support.frozen import Unfrozen
from variate._support.labels import Labels
from variate._support.parallel import ordered_map, thread_count
from variate.errors import InputError
from variate.multivariate._broadcasting import LawArray, count_axes
from variate.multivariate._factors import Factors
from variate.multivariate._parameters import AXES, LawParameter
from variate.multivariate._sampling import Emit, matrix_sampler
from variate.multivariate._standardise import as_stack, check_sound, chunk_length
from variate.multivariate._triangles import log_determinants
from variate.multivariate._verbs import MatrixStats, MultivariateVerbs
from variate.multivariate.construction import Bartlett, Construction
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

Cdf = Callable[[Array], Array]
NEVER_ARRAYS = {int, float, bool, type(None), Scale}


class Expected(NamedTuple):
    """Each has the shape of one draw, or is None if it does not exist or has no closed form."""

    mean: Array | float | None = None
    deviation: Array | float | None = None


class MultivariateLaw(MultivariateVerbs):
    """What the laws of matrices and of vectors share.

    Given arrays of parameters, the class makes one law of each element, so a constructor and its
    hooks see only single values.
    """

    name: ClassVar[str]  # In `variate`, and as a command.
    title: str  # In a sentence.
    parameters: ClassVar[tuple[LawParameter, ...]]
    moments_exist: ClassVar[str] = ""  # When they do, as a sentence, if not always.
    of_correlations: ClassVar[bool] = False  # Whether every draw has a unit diagonal.
    batch: tuple[int, ...] = ()  # The shape of an array of laws.
    dim: int
    _axes: ClassVar[dict[str, float]]  # That one value of each parameter has.
    _array_class: ClassVar[type[LawArray]] = LawArray

    def __init_subclass__(cls) -> None:
        listed = getattr(cls, "parameters", ())
        cls._axes = {each.name: AXES.get(each.kind, math.inf) for each in listed}

    def __new__(cls, *positional: Any, **named: Any) -> Self:
        for name, value in (*zip(cls._axes, positional, strict=False), *named.items()):
            if type(value) not in NEVER_ARRAYS and count_axes(value) > cls._axes.get(
                name, math.inf
            ):
                return cls._array_class(cls, positional, named)  # type: ignore[return-value]
        return object.__new__(cls)

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{self.name}({settings})"

    @property
    def settings(self) -> dict[str, Any]:
        """The parameters that define the law, after any jitter and projection."""
        held = {each.name: vars(self).get(each.name) for each in self.parameters}
        return {name: value for name, value in held.items() if value is not None}

    def expected(self, emit: Emit | None = None) -> Expected:
        """The mean and standard deviation of what `sample` gives.

        Parameters
        ----------
        emit : str, optional
            As for `sample`.

        Returns
        -------
        Expected
            Its `mean` and `deviation` are None if they do not exist or have no closed form.

        Examples
        --------
        >>> from variate import wishart
        >>> [float(value) for value in wishart(4, [[1, 0], [0, 1]]).expected("trace")]
        [8.0, 4.0]
        """
        return self._expected(emit or "matrix")

    def marginal(self, index: tuple[int, ...], emit: Emit | None = None) -> Cdf | None:
        """The distribution function of one entry of a draw, accurate enough to plot.

        Parameters
        ----------
        index : tuple of int
            Where the entry stands in a draw, counted from 0.
        emit : str, optional
            As for `sample`.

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
        return self._marginal(emit or "matrix", *index)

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

    def _expected(self, emit: Emit) -> Expected:
        return Expected(self.mean(), self.std())

    def _marginal(self, emit: Emit, *index: int) -> Cdf | None:
        return None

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
                raise type(fault)(fault.reason, index) from None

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
        places = np.argwhere(np.tri(self.dim, k=-self.of_correlations)).tolist()
        return [entry_name(row, column, self.labels) for row, column in places]

    @cached_property
    def _factors(self) -> Factors:
        return _FactorsOf(self)

    def _sampler(self, emit: Emit | None) -> Sampler:
        remedy = f'{self._overflow_remedy}, or `emit="logdet"`, which stays exact'
        remedy = "use a larger df" if emit == "logdet" else remedy
        return matrix_sampler(self._factors, emit or "matrix", remedy)

    def _expected(self, emit: Emit) -> Expected:
        if emit == "matrix":
            return super()._expected(emit)
        if emit == "trace" and (mean := self.mean()) is not None:
            return Expected(float(np.trace(mean)))
        if emit == "logdet" and (variance := self._logdet_variance()) is not None:
            return Expected(self._stats().expected_logdet, math.sqrt(variance))
        return Expected()

    def _points(self, x: ArrayLike) -> tuple[Array, tuple[int, ...]]:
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
            return self.law._draw_factors(rng, stack)

    def log_determinants(self, rng: Generator, count: int) -> Array:
        with np.errstate(all="ignore"):
            return self.law._draw_logdets(rng, count)
