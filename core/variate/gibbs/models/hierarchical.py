"""A regression whose coefficients vary by group: y = x'b[group] + N(0, σ²), with b ~ N(B, D)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Unpack

import numpy as np

from variate._kernels.mcmc.group_effects import GroupEffects
from variate._kernels.mcmc.hierarchical_sweep import HierarchicalSweeper
from variate._kernels.random.variates import Bits
from variate._random import variates
from variate._support.arrays import Array, Indices
from variate._support.factors import Factor, as_factor
from variate._support.tables import DataError, as_columns, refuse_shuffled_rows, upper_factor
from variate._support.terms import ModelColumns, model_columns
from variate._support.wording import counted
from variate.errors import InputError
from variate.gibbs._linear import marginals
from variate.gibbs._linear.closed_form import standard_factors
from variate.gibbs._linear.data import RowCounts
from variate.gibbs._linear.grouped_data import GroupedData
from variate.gibbs._linear.prediction import (
    NewRowsError,
    new_rows,
    prediction_quantity,
    short_blocks,
)
from variate.gibbs._run import Run
from variate.gibbs._running import Sampling, block_sweeps, run_model
from variate.gibbs.models.base import Known, Model, Quantity, covariance_quantities, covariance_rows

PRIOR_DF = 2.0  # With this ν, Huang and Wand's prior makes each correlation uniform.
PRIOR_REACH = 10.0  # The scale of each half-t sd, in units of sd(y) / sd(x).
# Where the others explain all but this share of a coefficient's variance, the rest has 3 digits.
LEAST_SHARE = 1e-13


class SpreadPrior(NamedTuple):
    """Huang and Wand's prior on D: each sd is a half-t with this `df` and its own scale."""

    df: float
    sd_scales: Array


@dataclass(frozen=True, eq=False)
class HierarchicalPosterior(Run):
    """A `Run` of `hierarchical`.

    Attributes
    ----------
    prior : named tuple
        The `df` and `sd_scales` of the half-t priors on the sds in D.
    rows : named tuple
        How many rows were `complete`, and how many were left out as `empty` of a response or as
        `lacking_predictors`, among which the group counts.
    response : str
    predictors, groups : tuple of str
        The labels of b's columns and rows.
    rows_in_new_groups : int
        How many rows of `predict` are in no group of the data.

    Examples
    --------
    >>> hierarchical([1, 2, 4, 6, 7, 9], None, [10, 10, 2, 2, 1, 1], seed=1).groups
    ('1', '2', '10')
    """

    prior: SpreadPrior = field(repr=False)
    rows: RowCounts
    response: str
    predictors: tuple[str, ...]
    groups: tuple[str, ...] = field(repr=False)
    rows_in_new_groups: int


class NewGroupedRows(NamedTuple):
    """Rows of X, and the group of each. Groups that the data lack are numbered after its own."""

    x: Array
    groups: Indices


def hierarchical(
    y: Any,
    x: Any,
    by: Any,
    *,
    terms: Sequence[str] | None = None,
    x_labels: Sequence[str] | None = None,
    intercept: bool = True,
    predict: Any = None,
    predict_by: Any = None,
    **sampling: Unpack[Sampling],
) -> HierarchicalPosterior:
    """The posterior of a regression whose coefficients vary by group.

    The model is y = x'b[group] + N(0, sigma²), and each group's b is N(B, D). The prior does not
    depend on units. It is flat on B, and p(sigma) ∝ 1 / sigma. On D it is that of Huang and Wand
    (2013) with 2 df: uniform correlations, and half-t sds of scale 10 sd(y) / sd(x), or 10 sd(y)
    for the intercept.

    Parameters
    ----------
    y : array_like
        The response. A row that lacks it, a predictor or its group is left out.
    x : array_like, data frame, mapping of columns, or None
        The predictors, as for `regression`. With None, only the intercept varies by group.
    by : array_like
        The group of each row, as numbers or text. A group may have fewer rows than coefficients.
    terms : sequence of str, optional
        The columns of `x` to use, and their products, written like "wt:hp". By default each column.
    x_labels : sequence of str, optional
        The names of the columns of `x`, in place of its own.
    intercept : bool, default True
    predict : array_like, data frame or mapping of columns, optional
        New rows of `x`, for which to draw new responses.
    predict_by : array_like, optional
        Their groups. One that is not in `by` gets coefficients drawn from N(B, D), and so does each
        row whose group is missing or not given.
    **sampling
        See `Sampling`.

    Returns
    -------
    HierarchicalPosterior
        Its quantities are `B`, `D` with its correlations `Cor`, `sigma`, and `b`, which has a row
        for each group. With `predict` there is also `y`, with a row for each new row.

    Examples
    --------
    >>> rng = np.random.default_rng(1)
    >>> group, time = np.divmod(np.arange(200), 10)
    >>> y = 5 + rng.normal(2, 0.5, 20)[group] * time + rng.normal(size=200)
    >>> run = hierarchical(y, {"time": time}, group, variables="B", seed=1)
    >>> {row.variable: round(row.mean) for row in run.summary}
    {'B[Intercept]': 5, 'B[time]': 2}
    >>> run["b"].shape
    (4, 2000, 20, 2)
    """
    response, groups = as_columns("y", y), as_factor(by, "`by`")
    refuse_shuffled_rows(y=y, x=x, by=by)
    refuse_shuffled_rows(predict=predict, predict_by=predict_by)
    rows, width = response.values.shape
    if width > 1:
        raise InputError(f"the hierarchical model has one response, but `y` has {width}")
    if len(groups.codes) != rows:
        raise DataError(f"by has {counted(len(groups.codes), 'row')} but y has {rows:,}")
    predictors = None
    if x is not None:
        used = ~np.isnan(response.values[:, 0]) & (groups.codes >= 0)
        predictors = model_columns(x, terms, labels=x_labels, intercept=intercept, used=used)
    elif terms is not None or predict is not None:
        raise InputError("`terms` and `predict` need predictors, but `x` is None")
    data = GroupedData(response, predictors, groups, intercept)
    new = None
    if predict is not None or predict_by is not None:
        new = _new_grouped_rows(predict, predict_by, predictors, intercept, data.groups)
    return HierarchicalPosterior(
        **vars(run_model(HierarchicalModel(data, new), sampling)),
        prior=SpreadPrior(PRIOR_DF, PRIOR_REACH * data.coefficient_units),
        rows=data.rows,
        response=data.response,
        predictors=data.predictors,
        groups=data.groups,
        rows_in_new_groups=0 if new is None else int((new.groups >= len(data.groups)).sum()),
    )


def _new_grouped_rows(
    table: Any, by: Any, x: ModelColumns | None, intercept: bool, known: tuple[str, ...]
) -> NewGroupedRows:
    if x is not None and table is None:
        raise InputError("`predict_by` needs `predict`, with the predictors of the same rows")
    groups = None if by is None else as_factor(by, "`predict_by`").spelled_like(known)
    rows = new_rows(table, x, intercept) if x else np.ones((len(by), 1))
    groups = groups or Factor((), np.full(len(rows), -1))
    if len(groups.codes) != len(rows) or len(rows) == 0:
        found = counted(len(groups.codes), "group")
        raise NewRowsError(f"there are {counted(len(rows), 'row')} to predict, and {found}")
    levels, codes = groups.recoded(list(dict.fromkeys(known + groups.levels)))
    unnamed = codes < 0
    codes[unnamed] = len(levels) + np.arange(unnamed.sum())
    return NewGroupedRows(rows, codes)


class HierarchicalModel(Model):
    def __init__(self, data: GroupedData, new: NewGroupedRows | None) -> None:
        self.data, self.new = data, new
        self.quantities = [
            Quantity("B", {"predictor": data.predictors}),
            *covariance_quantities("D", "predictor", data.predictors),
            Quantity("sigma"),
            Quantity("b", {"group": data.groups, "predictor": data.predictors}),
            *([] if new is None else [prediction_quantity(len(new.x), (data.response,))]),
        ]

    def chain(self, rng: np.random.Generator, number: int) -> Iterator[Array]:
        # With a generator of their own, predictions leave the other draws as they were.
        noise_rng = rng if self.new is None else rng.spawn(1)[0]
        for coefficients, factors, sigmas in self._blocks(rng):
            own = coefficients[:, :-1].swapaxes(0, 1).reshape(-1, len(sigmas))
            block = np.vstack([coefficients[:, -1], covariance_rows(factors), sigmas, own])
            if self.new is None:
                yield block.T
                continue
            for part in short_blocks(len(sigmas), self.new.x.size):
                state = coefficients[:, :, part], factors[part], sigmas[part]
                yield np.vstack([block[:, part], _predictions(self.new, noise_rng, *state)]).T

    def known(self) -> dict[str, Known]:
        """With very few groups the prior's heavy tails remain, and some moments do not exist."""
        data = self.data
        tails = [PRIOR_DF + data.contrasts(c) for c in range(data.k)]
        means, spreads = (quantity.variables() for quantity in self.quantities[:2])
        return {
            **dict(zip(means, map(marginals.absent_moments, tails), strict=True)),
            **dict(zip(spreads, marginals.absent_covariance_moments(tails), strict=True)),
            "sigma": marginals.absent_moments(data.count - data.k, positive=True),
        }

    def _start(self, rng: np.random.Generator) -> tuple[Array, float]:
        """D's factor and σ, scattered about a third of the response's sd.

        It is the centred coefficients that start uncorrelated. From uncorrelated raw ones, a
        predictor far from zero could trap every chain where its slope does not vary.
        """
        sigma, *sds = np.exp(rng.standard_normal(self.data.k + 1) - 1)
        root = np.diag(sds)
        root[0] -= self.data.offsets * sds
        return upper_factor(root.T).T.copy(), sigma

    def _blocks(self, rng: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
        """Each b and then B, with shape (k, groups + 1, sweeps); lower factors of D; and σ."""
        data, k, groups = self.data, self.data.k, len(self.data.groups)
        bits = Bits(rng.bit_generator)
        effects = GroupEffects(bits, data.columns, data.offsets)
        sweeper = HierarchicalSweeper(bits, effects, *self._start(rng))
        sweeper.set_model(data.count, data.squares, PRIOR_DF, PRIOR_REACH)
        units = data.coefficient_units[:, None]
        sweeps = block_sweeps(k * (groups + k))
        coefficients, sigmas = np.empty((k, groups + 1, sweeps)), np.empty(sweeps)
        for factors in standard_factors(rng, PRIOR_DF + k - 1 + groups, k, sweeps):
            if not sweeper.run(coefficients, factors, sigmas) or _nearly_singular(factors):
                raise DataError(
                    "the coefficients' correlations are too near 1 to compute with; centre the "
                    "predictors, and leave out any that the others nearly determine"
                )
            coefficients *= units[:, :, None]
            coefficients[0] += data.origin[-1]
            yield coefficients, factors * units, sigmas * data.units[-1]


def _nearly_singular(factors: Array) -> bool:
    unexplained = factors.diagonal(axis1=1, axis2=2) ** 2
    return bool((unexplained < LEAST_SHARE * np.einsum("tij,tij->ti", factors, factors)).any())


def _predictions(
    new: NewGroupedRows,
    rng: np.random.Generator,
    coefficients: Array,
    factors: Array,
    sigmas: Array,
) -> Array:
    """A row of draws for each new row."""
    k, known, sweeps = coefficients[:, :-1].shape
    unknown = max(new.groups.max() + 1 - known, 0)
    fresh = (factors @ variates.normals(rng, np.empty((sweeps, k, unknown)))).transpose(1, 2, 0)
    wanted = np.minimum(new.groups, known)  # A new group starts from B, which comes last.
    own = coefficients[:, wanted]
    own[:, wanted == known] += fresh[:, new.groups[wanted == known] - known]
    noise = variates.normals(rng, np.empty((len(new.x), sweeps)))
    return np.asarray(np.einsum("rk,krt->rt", new.x, own) + sigmas * noise)
