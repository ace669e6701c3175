"""A portfolio's figures under the normal model: in closed form, or drawn under a caller's prior."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from variate._support import triangular
from variate._support.arrays import Array
from variate.diagnostics import Summary
from variate.gibbs import Run, Sampling
from variate.gibbs.parts import LinearFit, Schedule, run_model
from variate.risk._laws import Mask, ReturnLaw, Slopes
from variate.risk._market import Exposure
from variate.risk._posterior import ClosedRiskModel, SweptRiskModel
from variate.risk._question import MEASURES, Question, estimate
from variate.risk._revaluation import Revaluation, tail_excesses
from variate.risk._shocks import SCORES

DRAWS_PER_REVALUATION = 1024  # Each takes a few copies of the weights.


class NormalDraws(NamedTuple):
    """The joint draws of the variables, or the model that makes them on request."""

    source: Run | ClosedRiskModel
    schedule: Schedule
    revaluation: Revaluation | None
    volatility: float
    level: float

    def run(self) -> Run:
        run = self.source
        if not isinstance(run, Run):
            run = run_model(run, Sampling(**self.schedule._asdict()))  # type: ignore[typeddict-item]
        if self.revaluation is None:
            return run
        draws, excesses = run.draws.copy("K"), tail_excesses(SCORES, self.level)
        for chain in draws:
            for first in range(0, len(chain), DRAWS_PER_REVALUATION):
                _, var, es = chain[first : first + DRAWS_PER_REVALUATION, : len(MEASURES)].T
                es[:] = self.revaluation.shortfall(var, es, self.volatility, excesses)
                var[:] = self.revaluation.value_at_risk(var, self.volatility)
        return replace(run, draws=draws)


class Normal(NamedTuple):
    summary: list[Summary]
    law: ReturnLaw  # Over the horizon.
    draws: NormalDraws


def normal_risk(
    question: Question,
    assets: Sequence[str],
    weights: Array,
    exposure: Exposure,
    least: Slopes,
    fit: LinearFit | None,
    schedule: Schedule,
    sampling: Sampling,
) -> Normal:
    """`weights` and `fit` are of all the `assets`, and `exposure` of those that are held."""
    level, horizon, is_held = question.level, question.horizon, weights != 0
    law, betas = exposure.law, exposure.betas.among(is_held)
    means, covariance = exposure.means, exposure.covariance
    if fit is not None:
        law, betas, means, covariance = _posterior(fit, weights, is_held)
    source: Run | ClosedRiskModel
    if fit is None or fit.direct:
        law, is_exact = law.over(horizon), exposure.is_exact or fit is not None
        source = ClosedRiskModel(assets, weights, level, least, law, betas, is_exact)
        summary = source.summary()
    else:
        model = SweptRiskModel(assets, weights, level, least, fit, horizon)
        source = run_model(model, {**sampling, "seed": schedule.seed})
        summary = source.full_summary
        law = model.matching_law(summary)
    revaluation = None
    if question.is_log:
        revaluation = Revaluation(question.weights, horizon * means, covariance)
        measures, others = summary[: len(MEASURES)], summary[len(MEASURES) :]
        summary = revaluation.measures(measures, tail_excesses(SCORES, level)) + others
    return Normal(
        summary, law, NormalDraws(source, schedule, revaluation, estimate(summary[0]), level)
    )


def _posterior(
    fit: LinearFit, weights: Array, is_held: Mask
) -> tuple[ReturnLaw, Slopes, Array, Array]:
    """The portfolio's law and slopes, and the held assets' means and scatter.

    Under an inverse Wishart, the slopes are independent of the portfolio's own variance.
    """
    df, spread, mean, root = fit.form.project(weights)
    law = ReturnLaw(df, spread.item(), mean.item(), abs(root.item()))
    scatter = triangular.gram(fit.form.factor)
    betas = Slopes.of(scatter, weights, np.full(len(weights), df + 1), df + 1)
    return law, betas, fit.form.mean[0, is_held], scatter[np.ix_(is_held, is_held)]
