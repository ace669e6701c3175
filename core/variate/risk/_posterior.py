"""The joint law of the normal model's figures, as models that `gibbs` can draw from."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from variate._support.arrays import Array
from variate.diagnostics import QUANTILES, Summary
from variate.gibbs.parts import ClosedForm, Known, LinearFit, Model, marginals
from variate.risk._laws import ReturnLaw, Slopes, loss_multiples
from variate.risk._question import MEASURES, MOMENTS, risk_quantities

# Draws of a portfolio's volatility and mean return, and of the assets' slopes on it.
Portfolios = Iterator[tuple[Array, Array, Array]]


class RiskModel(Model):
    """The three measures, the minimum-variance weights, and the contributions to the volatility."""

    def __init__(self, assets: Sequence[str], weights: Array, level: float, least: Slopes) -> None:
        self.quantities = risk_quantities(assets)
        self.weights, self.multiples, self.least = weights, loss_multiples(level), least

    @abstractmethod
    def portfolios(self, rng: np.random.Generator, number: int) -> Portfolios:
        """Blocks of draws, without end."""

    def chain(self, rng: np.random.Generator, number: int) -> Iterator[Array]:
        for volatility, mean, betas in self.portfolios(rng, number):
            losses = np.outer(volatility, self.multiples) - mean[:, None]
            least = self.least.draw(self._least_root, rng, len(mean))
            yield np.column_stack(
                [volatility, losses, least, volatility[:, None] * betas * self.weights]
            )

    def weight_figures(self) -> list[Known]:
        return marginals.student(self.least.df, self.least.centre, self.least.scales)

    @cached_property
    def _least_root(self) -> Array:
        return self.least.root()


class ClosedRiskModel(RiskModel):
    """Every figure has a closed form, so draws are made only for those who want them."""

    direct = True

    def __init__(
        self,
        assets: Sequence[str],
        weights: Array,
        level: float,
        least: Slopes,
        law: ReturnLaw,
        betas: Slopes,
        is_exact: bool,
    ) -> None:
        super().__init__(assets, weights, level, least)
        self.law, self.betas, self.is_exact = law, betas, is_exact

    def portfolios(self, rng: np.random.Generator, number: int) -> Portfolios:
        df, *numbers = self.law
        form = ClosedForm(df, *(np.full((1, 1), number) for number in numbers))
        (own_rng,) = rng.spawn(1)
        for means, factors in form.blocks(rng, len(self.weights)):
            betas = self.betas.draw(self._beta_root, own_rng, len(means))
            yield factors.ravel(), means.ravel(), betas

    def summary(self) -> list[Summary]:
        law, betas, is_exact = self.law, self.betas, self.is_exact
        measures = [
            law.volatility(),
            *law.multiples(self.multiples, np.full(2, law.root), law.mean),
        ]
        # A contribution is σ weight beta. For its quantiles, a normal stands in for beta's t.
        sds = betas.scales * math.sqrt(betas.df / (betas.df - 2) if betas.df > 2 else 1)
        contributions = law.multiples(self.weights * betas.centre, np.abs(self.weights) * sds)
        groups = [
            (measures, (*MOMENTS, *QUANTILES) if is_exact else ()),
            (self.weight_figures(), ()),
            (contributions, MOMENTS if is_exact else ()),
        ]
        rows = ((figures, exact) for group, exact in groups for figures in group)
        return [
            Summary(name, **figures, mcse_mean=0.0, exact=exact)
            for name, (figures, exact) in zip(self.variables, rows, strict=True)
        ]

    @cached_property
    def _beta_root(self) -> Array:
        return self.betas.root()


class SweptRiskModel(RiskModel):
    """Under a caller's prior that has no closed form, each sweep draws the whole covariance."""

    def __init__(
        self,
        assets: Sequence[str],
        weights: Array,
        level: float,
        least: Slopes,
        fit: LinearFit,
        horizon: int,
    ) -> None:
        super().__init__(assets, weights, level, least)
        self.fit, self.horizon = fit, horizon
        self.tail_df = float(fit.tail_df[weights != 0].min())

    def portfolios(self, rng: np.random.Generator, number: int) -> Portfolios:
        for means, factors in self.fit.blocks(rng, number):
            shocks = self.weights @ factors
            variances = np.einsum("ij,ij->i", shocks, shocks)
            betas = np.einsum("tij,tj->ti", factors, shocks) / variances[:, None]
            yield (
                np.sqrt(self.horizon * variances),
                self.horizon * (self.weights @ means)[:, 0],
                betas,
            )

    def known(self) -> dict[str, Known]:
        measures = [
            marginals.absent_moments(self.tail_df, positive=m == MEASURES[0]) for m in MEASURES
        ]
        contributions = [marginals.absent_moments(self.tail_df)] * len(self.weights)
        figures = measures + self.weight_figures() + contributions
        return dict(zip(self.variables, figures, strict=True))

    def matching_law(self, summary: Sequence[Summary]) -> ReturnLaw:
        """The closed form with about the centre and spread that the draws have."""
        volatility, var = summary[:2]
        df = self.tail_df
        # The log of 1 / χ(df) has a variance near 1 / 2df, and a 95% interval is 3.92 sds wide.
        width = math.log(volatility.q97_5 / volatility.q2_5) / 3.92
        if self.fit.data.rows.incomplete and width:
            df = 0.5 / width**2
        mean = float(self.multiples[0] * volatility.q50 - var.q50)
        return ReturnLaw(df, volatility.q50 * math.sqrt(df), mean, df**-0.5)
