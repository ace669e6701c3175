"""The prior of a multivariate regression, and its defaults."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import Labelled, NamedArrayLike, axes_of
from variate.errors import InputError
from variate.gibbs._inputs import as_vector, finite_array
from variate.gibbs._linear.data import RegressionData, coefficient_names
from variate.scale import Scale, ScaleLike, as_real_scale
from variate.tables import INTERCEPT, MOST_COLUMNS, SIZE_RANGE

FLAT, CONJUGATE, INDEPENDENT = KINDS = "flat", "conjugate", "independent"
DEFAULT_KAPPA = 0.01  # The prior mean counts for this many rows.
MOST_DF = 1e12
# Up to df = p + 2, the inverse Wishart's mean is at least its scale, and the prior is worth a row.
WEAK_EXTRA_DF = 2
WEAK_KAPPA = 1 + 1e-9  # One row, and a margin for the rounding of a matrix that stands for it.


class Prior(NamedTuple):
    """The prior of `covariance` and `regression`.

    The covariance Σ of the p responses is inverse Wishart. The k x p coefficients B, which for
    `covariance` are the means, have one of three kinds of prior. Here vec stacks columns.

    flat         p(B) ∝ 1
    conjugate    vec(B) | Σ ~ N(vec(mean), Σ ⊗ kappa⁻¹)
    independent  vec(B) ~ N(vec(mean), cov)

    A centre that is not given comes from the data, so only a weak prior may leave it out. Labelled
    values, such as data frames and mappings, are matched with the model's columns by name.

    Parameters
    ----------
    df : float, optional
        The inverse Wishart's degrees of freedom, by default p. Above p + 2 it needs `scale`.
    scale : array_like, optional
        Its scale: a matrix, a diagonal or one number. By default the residual covariance.
    mean : array_like, optional
        A k x p matrix, its columns one after another, or one number. By default least squares.
    kappa : array_like, optional
        The rows of data that `mean` is worth, which stands for kappa X'X / n, or a k x k matrix.
        By default a hundredth of a row. Above one row it needs `mean`.
    cov : array_like, optional
        A matrix, a diagonal or one number. It needs `mean`. By default a hundredth of a row.
    kind : {"flat", "conjugate", "independent"}, optional
        By default independent with `cov`, conjugate with `kappa` or `mean`, and otherwise flat.

    Examples
    --------
    A ridge, which pulls every coefficient towards zero:

    >>> ridge = Prior(mean=0, cov=1)

    A belief, worth about 20 rows, that two variances are near 1:

    >>> unit_variances = Prior(df=23, scale=20)
    """

    df: float | None = None
    scale: "ScaleLike | NamedArrayLike | None" = None
    mean: "NamedArrayLike | None" = None
    kappa: "ScaleLike | NamedArrayLike | None" = None
    cov: "ScaleLike | NamedArrayLike | None" = None
    kind: str | None = None


class FullPrior(NamedTuple):
    """A prior with its defaults filled in, or a posterior of the same form."""

    kind: str
    df: float
    scale: Array
    scale_factor: Array
    mean: Array | None = None
    factor: Array | None = None  # Times its transpose, it gives kappa or cov.
    kappa: Array | None = None
    cov: Array | None = None
    responses: tuple[str, ...] = ()
    predictors: tuple[str, ...] = ()


def as_prior(given: Prior | FullPrior | None) -> Prior:
    """An earlier run's prior or posterior keeps its labels, to be matched with the new columns."""
    if not isinstance(given, FullPrior):
        return given or Prior()

    def square(matrix: Array | None, labels: Sequence[str] | None) -> Scale | None:
        return None if matrix is None else as_real_scale(Labelled(matrix, labels, labels))

    rows, columns = given.predictors, given.responses
    return Prior(
        given.df,
        square(given.scale, columns),
        None if given.mean is None else Labelled(given.mean, rows, columns),
        square(given.kappa, rows),
        square(given.cov, coefficient_names(rows, columns)),
        given.kind,
    )


def determines_coefficients(prior: Prior) -> bool:
    """Whether the prior of B owes nothing to the data, as an earlier posterior does not."""
    is_matrix = isinstance(prior.kappa, Scale) or np.size(prior.kappa) > 1  # type: ignore[arg-type]
    return is_matrix and prior.mean is not None


def kind_of(prior: Prior) -> str:
    if prior.kappa is not None and prior.cov is not None:
        raise InputError("give `Prior.kappa` (conjugate) or `Prior.cov` (independent), not both")
    implied = None
    if prior.cov is not None:
        implied = INDEPENDENT
    elif prior.kappa is not None:
        implied = CONJUGATE
    kind = prior.kind or implied or (FLAT if prior.mean is None else CONJUGATE)
    if kind not in KINDS:
        raise InputError(f"the prior must be flat, conjugate or independent, not {kind!r}")
    if implied not in (None, kind):
        given = "`Prior.kappa`" if implied == CONJUGATE else "`Prior.cov`"
        raise InputError(f"{given} belongs to the {implied} prior, not the {kind} one")
    if kind == FLAT and prior.mean is not None:
        raise InputError("a flat prior has no `Prior.mean`")
    return kind


def complete_prior(prior: Prior, data: RegressionData) -> FullPrior:
    kind = kind_of(prior)
    df, scale, root = _inverse_wishart(prior, data)
    full = FullPrior(kind, df, scale, root, responses=data.responses, predictors=data.predictors)
    if kind == CONJUGATE:
        kappa, factor = _kappa(DEFAULT_KAPPA if prior.kappa is None else prior.kappa, data)
        if prior.mean is None and (rows := _rows_worth(factor, data)) > WEAK_KAPPA:
            raise _lacks_mean(f"`Prior.kappa` is worth {rows:.4g} rows")
        return full._replace(mean=_mean(prior.mean, data), kappa=kappa, factor=factor)
    if kind == INDEPENDENT:
        cov, factor = _cov(prior.cov, data)
        if prior.mean is None and prior.cov is not None:
            raise _lacks_mean("`Prior.cov` gives the spread of the prior")
        return full._replace(mean=_mean(prior.mean, data), cov=cov, factor=factor)
    return full


def _lacks_mean(strength: str) -> InputError:
    """Centred on the data's own estimate, a strong prior would only narrow the intervals."""
    return InputError(
        f"{strength}, but nothing says where it is centred; add `Prior.mean`, "
        "such as 0 to shrink towards zero"
    )


def _inverse_wishart(prior: Prior, data: RegressionData) -> tuple[float, Array, Array]:
    """The df, the scale and its factor."""
    df = float(data.p if prior.df is None else as_vector("`Prior.df`", prior.df, ["1"])[0])
    if not data.p - 1 < df <= MOST_DF:
        raise InputError(
            f"`Prior.df` must exceed p - 1 = {data.p - 1}, up to {MOST_DF:g}, not {df:g}"
        )
    if prior.scale is not None:
        scale = _square("`Prior.scale`", prior.scale, data.responses, "response")
        return df, scale.matrix, scale.factor
    if df > data.p + WEAK_EXTRA_DF:
        raise InputError(
            f"`Prior.df` is {df:g}, above p + 2 = {data.p + WEAK_EXTRA_DF}, but nothing says where "
            f"so strong a prior is centred; add `Prior.scale`, which is df - p - 1 = "
            f"{df - data.p - 1:g} times the covariance that you expect"
        )
    factor = data.residual_factor()
    return df, factor @ factor.T, factor


def _mean(mean: "NamedArrayLike | None", data: RegressionData) -> Array:
    if mean is None:
        return data.complete_estimate()
    k, p, name = data.k, data.p, "`Prior.mean`"
    values = finite_array(name, mean)
    if (largest := np.abs(values).max(initial=0)) > SIZE_RANGE[1]:
        raise InputError(f"{name} reaches {largest:g}, past the limit of {SIZE_RANGE[1]:g}")
    if values.squeeze().ndim == 2:
        values = finite_array(name, mean, data.predictors, data.responses)
        if values.shape == (k, p):
            return values
    elif k == 1 or values.size in (1, k * p):
        return as_vector(name, mean, _stacked_labels(mean, data)).reshape(p, k).T
    raise InputError(
        f"{name} has {' x '.join(map(str, values.shape))} values; give {k} x {p}, with a row for "
        f"each of {', '.join(data.predictors)}, or its columns one after another"
    )


def _stacked_labels(given: object, data: RegressionData) -> Sequence[str]:
    """The labels of vec(B). Where B has one row or one column, the other's labels serve too."""
    names = coefficient_names(data.predictors, data.responses)
    if min(data.k, data.p) > 1 or any(axis and axis[0] in names for axis in axes_of(given)):
        return names
    return data.responses if data.k == 1 else data.predictors


def _kappa(kappa: "ScaleLike | NamedArrayLike", data: RegressionData) -> tuple[Array, Array]:
    """The matrix and its factor."""
    name = "`Prior.kappa`"
    if isinstance(kappa, Scale) or (values := finite_array(name, kappa)).size > 1:
        scale = _square(name, kappa, data.predictors, "coefficient of a response")
        return scale.matrix, scale.factor
    rows = _square(name, values, ["1"], "coefficient")
    if data.predictors == (INTERCEPT,):
        return rows.matrix, rows.factor
    root = data.uncentred_root(data.predictor_factor * rows.factor / np.sqrt(data.count))
    return root.T @ root, root.T


def _rows_worth(factor: Array, data: RegressionData) -> float:
    """The most that kappa adds to X'X in any direction, counted in average rows."""
    centred = factor.T - np.outer(factor[0], data.origin[: data.k])
    ratio = np.linalg.solve(data.predictor_factor.T, centred.T)
    return float(data.count * np.linalg.norm(ratio, 2) ** 2)


def _cov(cov: "ScaleLike | NamedArrayLike | None", data: RegressionData) -> tuple[Array, Array]:
    if data.k * data.p > MOST_COLUMNS:
        raise InputError(
            f"the independent prior takes at most {MOST_COLUMNS:,} coefficients, "
            f"not {data.k * data.p:,}; use the conjugate one"
        )
    if cov is not None:
        scale = _square("`Prior.cov`", cov, _stacked_labels(cov, data), "coefficient")
        return scale.matrix, scale.factor
    sds = np.linalg.norm(data.residual_factor(), axis=1)
    root = data.uncentred(np.linalg.inv(data.predictor_factor))
    factor = np.kron(np.diag(sds), root) * np.sqrt(data.count / DEFAULT_KAPPA)
    return factor @ factor.T, factor


def _square(
    name: str, given: "ScaleLike | NamedArrayLike", labels: Sequence[str], each: str
) -> Scale:
    """A positive definite matrix, which may be given by its diagonal or by one number."""
    size = len(labels)
    if not isinstance(given, Scale) and finite_array(name, given).squeeze().ndim < 2:
        diagonal = finite_array(name, given, labels).ravel()
        if (diagonal <= 0).any():
            raise InputError(f"{name} must be positive, not {diagonal.min():g}")
        given = np.diag(np.full(size, diagonal) if diagonal.size == 1 else diagonal)
    scale = as_real_scale(given, name=name).aligned(name, tuple(labels), "the model")  # type: ignore[arg-type]
    if scale.dim != size:
        raise InputError(
            f"{name} is {scale.dim} x {scale.dim}, but must be {size} x {size}: "
            f"a row for each {each}"
        )
    least, most = np.square(SIZE_RANGE)
    if beyond := [value for value in scale.matrix.diagonal() if not least <= value <= most]:
        raise InputError(f"{name} has {beyond[0]:g} on its diagonal, outside {least:g} to {most:g}")
    return scale
