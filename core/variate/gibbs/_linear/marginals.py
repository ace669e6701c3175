"""Marginal posteriors in closed form, as the fields of a summary.

A moment that diverges is infinite, and one that has no value even so is NaN.
"""

import math
from itertools import combinations_with_replacement

import numpy as np

import variate  # Its laws load on first use, which spares the models without a closed form.
from variate._support.arrays import Array
from variate.diagnostics import QUANTILES
from variate.gibbs._linear.closed_form import ClosedForm
from variate.gibbs.models.base import Known
from variate.multivariate.parts import inverse_wishart_moments
from variate.scale import Scale


def absent_moments(df: float, power: int = 1, positive: bool = False) -> Known:
    """Those that a variable lacks if it has the tail of |t|^power, for a t with this df."""
    if df <= power:
        moment = math.inf if positive else math.nan
        return {"mean": moment, "sd": moment}
    return {"sd": math.inf} if df <= 2 * power else {}


def absent_covariance_moments(tail_dfs: list[float]) -> list[Known]:
    """For the upper triangle of a covariance matrix, whose sds have the tails of these t's."""
    pairs = combinations_with_replacement(range(len(tail_dfs)), 2)
    return [absent_moments(min(tail_dfs[i], tail_dfs[j]), 2, i == j) for i, j in pairs]


def student(df: float, centres: Array, scales: Array) -> list[Known]:
    """Each of centres + scales t(df)."""
    sd = math.sqrt(df / (df - 2)) if df > 2 else math.nan
    reach = variate.nct.ppf(QUANTILES["q97_5"], df, 0.0)
    absent = absent_moments(df)
    return [
        {"mean": centre, "sd": sd * scale}
        | {"q2_5": centre - reach * scale, "q50": centre, "q97_5": centre + reach * scale}
        | dict(absent)
        for centre, scale in zip(centres.ravel().tolist(), scales.ravel().tolist(), strict=True)
    ]


def inverse_chi_square_quantiles(df: float) -> dict[str, float]:
    return {
        field: 1 / variate.ncx2.isf(probability, df, 0.0)
        for field, probability in QUANTILES.items()
    }


def predictions(form: ClosedForm, rows: Array) -> list[Known]:
    """The responses at each of some new `rows` of X."""
    df = form.marginal_df
    spreads = np.hypot(np.linalg.norm(rows @ form.root, axis=1), 1.0)
    scales = np.outer(spreads, np.linalg.norm(form.factor, axis=1))
    return student(df, rows @ form.mean, scales / math.sqrt(df))


def coefficients(form: ClosedForm) -> list[Known]:
    """Each coefficient, response by response."""
    df = form.marginal_df
    scales = np.outer(np.linalg.norm(form.factor, axis=1), np.linalg.norm(form.root, axis=1))
    return student(df, form.mean.T, scales / math.sqrt(df))


def covariances(form: ClosedForm) -> list[Known]:
    """The upper triangle of Σ, by rows. Only a variance has quantiles in closed form."""
    df = form.marginal_df
    scale = Scale.from_factor(form.factor)
    with np.errstate(over="ignore"):
        mean, variance = inverse_wishart_moments(form.df, scale.matrix)
    quantiles = inverse_chi_square_quantiles(df)
    entries: list[Known] = []
    for i, j in combinations_with_replacement(range(scale.dim), 2):
        known = {"mean": mean.item(i, j), "sd": math.sqrt(variance.item(i, j))}
        known.update(absent_moments(df, 2, i == j))
        if i == j:
            known.update({field: scale.matrix.item(i, i) * q for field, q in quantiles.items()})
        entries.append(known)
    return entries
