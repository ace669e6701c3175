"""The prior of a multivariate regression, and its defaults."""

from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate.errors import InputError
from variate.gibbs.design import INTERCEPT, MOST_COLUMNS, SIZE_RANGE, Design
from variate.gibbs.inputs import as_numbers, as_vector
from variate.scale import Scale, ScaleLike, as_scale

FLAT, CONJUGATE, INDEPENDENT = KINDS = "flat", "conjugate", "independent"
DEFAULT_KAPPA = 0.01  # The prior mean counts for this many rows.
MOST_DF = 1e12


class Prior(NamedTuple):
    """Σ ~ IW(df, scale), with one of three priors on the k x p coefficients B.

    flat         p(B) ∝ 1
    conjugate    vec(B) | Σ ~ N(vec(mean), Σ ⊗ kappa⁻¹); a number stands for kappa X'X / n
    independent  vec(B) ~ N(vec(mean), cov); a number or a vector stands for a diagonal matrix

    vec stacks columns, and `mean` may be given stacked. `kind` follows from `kappa` or `cov`.
    By default df is p, `scale` and `mean` come from least squares on the complete rows, and
    `kappa` or `cov` is worth a hundredth of a row.
    """

    df: float | None = None
    scale: ScaleLike | None = None
    mean: ArrayLike | None = None
    kappa: ScaleLike | None = None
    cov: ScaleLike | None = None
    kind: str | None = None


class FullPrior(NamedTuple):
    """A prior with its defaults filled in."""

    kind: str
    df: float
    scale: Array
    scale_factor: Array
    mean: Array | None = None
    factor: Array | None = None  # Times its transpose, it gives kappa or cov.
    kappa: Array | None = None
    cov: Array | None = None


def kind_of(prior: Prior) -> str:
    if prior.kappa is not None and prior.cov is not None:
        raise InputError("give --prior-kappa (conjugate) or --prior-cov (independent), not both")
    implied = INDEPENDENT if prior.cov is not None else None if prior.kappa is None else CONJUGATE
    kind = prior.kind or implied or (FLAT if prior.mean is None else CONJUGATE)
    if kind not in KINDS:
        raise InputError(f"the prior must be flat, conjugate or independent, not {kind!r}")
    if implied not in (None, kind):
        option = "--prior-kappa" if implied == CONJUGATE else "--prior-cov"
        raise InputError(f"{option} belongs to the {implied} prior, not the {kind} one")
    if kind == FLAT and prior.mean is not None:
        raise InputError("a flat prior has no --prior-mean")
    return kind


def complete_prior(prior: Prior, design: Design) -> FullPrior:
    kind = kind_of(prior)
    df = float(design.p if prior.df is None else prior.df)
    if not design.p - 1 < df <= MOST_DF:
        raise InputError(
            f"the prior df must exceed p - 1 = {design.p - 1}, up to {MOST_DF:g}, not {df:g}"
        )
    if prior.scale is None:
        factor = design.residual_factor()
        full = FullPrior(kind, df, factor @ factor.T, factor)
    else:
        scale = _square("the prior scale", prior.scale, design.p, "response")
        full = FullPrior(kind, df, scale.matrix, scale.factor)
    if kind == FLAT:
        return full
    full = full._replace(mean=_mean(prior.mean, design))
    if kind == CONJUGATE:
        kappa, factor = _kappa(DEFAULT_KAPPA if prior.kappa is None else prior.kappa, design)
        return full._replace(kappa=kappa, factor=factor)
    cov, factor = _cov(prior.cov, design)
    return full._replace(cov=cov, factor=factor)


def _mean(mean: ArrayLike | None, design: Design) -> Array:
    if mean is None:
        return design.complete_estimate()
    k, p = design.k, design.p
    values = as_numbers("the prior mean", mean)
    for value in values[np.abs(values) > SIZE_RANGE[1]][:1]:
        raise InputError(f"the prior mean holds {value:g}, past the limit of {SIZE_RANGE[1]:g}")
    if values.shape == (k, p):
        return values
    if k > 1 and (values.size not in (1, k * p) or values.squeeze().ndim > 1):
        raise InputError(
            f"the prior mean has {' x '.join(map(str, values.shape))} values; give {k} x {p}, with "
            f"a row for each of {', '.join(design.predictors)}, or its columns one after another"
        )
    return as_vector("the prior mean", values, k * p).reshape(p, k).T


def _kappa(kappa: ScaleLike, design: Design) -> tuple[Array, Array]:
    if isinstance(kappa, Scale) or as_numbers("the prior kappa", kappa).size > 1:
        scale = _square("the prior kappa", kappa, design.k, "coefficient of a response")
        return scale.matrix, scale.factor
    rows = _square("the prior kappa", kappa, 1, "coefficient")
    if design.predictors == (INTERCEPT,):
        return rows.matrix, rows.factor
    centred = design.predictor_factor * rows.factor / np.sqrt(design.count)
    root = centred + np.outer(centred[:, 0], design.origin[: design.k])
    return root.T @ root, root.T


def _cov(cov: ScaleLike | None, design: Design) -> tuple[Array, Array]:
    if design.k * design.p > MOST_COLUMNS:
        raise InputError(
            f"the independent prior takes at most {MOST_COLUMNS:,} coefficients, "
            f"not {design.k * design.p:,}; use the conjugate one"
        )
    if cov is not None:
        scale = _square("the prior cov", cov, design.k * design.p, "coefficient")
        return scale.matrix, scale.factor
    sds = np.linalg.norm(design.residual_factor(), axis=1)
    root = design.uncentred(np.linalg.inv(design.predictor_factor))
    factor = np.kron(np.diag(sds), root) * np.sqrt(design.count / DEFAULT_KAPPA)
    return factor @ factor.T, factor


def _square(name: str, matrix: ScaleLike, size: int, each: str) -> Scale:
    """A positive definite matrix, which may be given by its diagonal or by one number."""
    if not isinstance(matrix, Scale) and (values := as_numbers(name, matrix)).squeeze().ndim < 2:
        for value in values[values <= 0][:1]:
            raise InputError(f"{name} must be positive, not {value:g}")
        matrix = np.diag(np.full(size, values.ravel()) if values.size == 1 else values.ravel())
    scale = as_scale(matrix, name=name)
    if scale.dim != size:
        raise InputError(
            f"{name} is {scale.dim} x {scale.dim}, but must be {size} x {size}: "
            f"a row for each {each}"
        )
    least, most = np.square(SIZE_RANGE)
    for value in (v for v in scale.matrix.diagonal() if not least <= v <= most):
        raise InputError(f"{name} has {value:g} on its diagonal, outside {least:g} to {most:g}")
    return scale
