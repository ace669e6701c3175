"""Repeated measures and mixed designs, by the univariate F test (Faul et al. 2007, table 3)."""

import math
from typing import TYPE_CHECKING, Any, Literal

from variate._support.arguments import choice, within
from variate._support.labels import NamedArrayLike
from variate.errors import InputError
from variate.power._allocation import Allocation
from variate.power._checks import count, positive, refuse
from variate.power._design import Design, FTest, Study
from variate.power._scales import EffectScale
from variate.power._tails import F, upper_tail
from variate.power.designs import profiles
from variate.power.designs.anova import require_groups

if TYPE_CHECKING:
    from numpy.random import Generator

    from variate.scale import ScaleLike


def repeated(
    term: Literal["within", "between", "interaction"],
    groups: int | None = None,
    measures: int | None = None,
    *,
    rho: float | None = None,
    epsilon: float | None = None,
    means: "NamedArrayLike | None" = None,
    sd: float | None = None,
    cov: "ScaleLike | None" = None,
) -> Design:
    """One term of a design in which each subject, in one of some equal groups, is measured often.

    The effect is f: the root mean square of the term's effects over the cells, divided by the
    standard deviation of one measurement. It is not the f of SPSS's partial η².

    Parameters
    ----------
    term : {"within", "between", "interaction"}
        The effect of time, that of the groups, or their interaction.
    groups, measures : int, optional
        How many there are, unless `means` shows it. A within term has one group by default.
    rho : float, optional
        The average correlation between two measurements of one subject.
    epsilon : float, optional
        The sphericity, from 1 / (measures - 1) to the default, 1. Below 1 the power approximates
        that of the Greenhouse-Geisser test (Muller and Barton 1989).
    means : array_like, shape (groups, measures), optional
        The means, which with `sd` or `cov` fix the effect.
    sd : float, optional
        With `means`, the standard deviation of one measurement.
    cov : array_like, shape (measures, measures), optional
        The measurements' covariance, in place of `sd`, `rho` and `epsilon`.

    Returns
    -------
    Design
        Without sphericity, `simulate` needs `means` and `cov`.

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(repeated("interaction", 2, 2, rho=0.5), effect=0.25, power=0.9).total
    46
    """
    choice("`term`", term, ("within", "between", "interaction"))
    covariance = None if cov is None else profiles.read_covariance(cov)
    rows = None if means is None else profiles.read_means(means, covariance)
    groups, measures = _layout(term, groups, measures, rows, covariance)
    if covariance:
        refuse("follows from `cov`, so leave it out", rho=rho, epsilon=epsilon, sd=sd)
        sd, rho, epsilon = _summary(covariance.matrix)
    elif rows is None:
        refuse("goes with `means`", sd=sd)
    design = Repeated(term, groups, measures, *_checked(measures, rho, epsilon))
    if rows:
        effects = profiles.term_effects(rows, term)
        length = math.hypot(*(effect for row in effects for effect in row))
        design.effect = length / math.sqrt(groups * measures) / positive("`sd`", sd)
        if covariance:
            design.effects, design.covariance = effects, covariance.matrix
    return design


def _layout(
    term: str,
    groups: int | None,
    measures: int | None,
    means: profiles.RowList | None,
    cov: profiles.FactoredCovariance | None,
) -> tuple[int, int]:
    if means:
        require_groups(groups, len(means), "means")
        groups = len(means)
    if table := means or (cov and cov.matrix):
        if measures not in (None, len(table[0])):
            raise InputError(
                f"`measures` is {measures}, but the matrix has {len(table[0])} columns"
            )
        measures = len(table[0])
    if measures is None or (groups is None and term != "within"):
        raise InputError("give `groups` and `measures`, or else `means`")
    groups, measures = (
        count("`groups`", 1 if groups is None else groups, 1),
        count("`measures`", measures, 2),
    )
    profiles.require_term(term, groups, measures)
    return groups, measures


def _summary(cov: profiles.RowList) -> tuple[float, float, float]:
    """The root mean variance, the mean correlation that goes with it, and Box's epsilon."""
    size = len(cov)
    variance = math.fsum(cov[i][i] for i in range(size)) / size
    rho = (math.fsum(map(math.fsum, cov)) / size / variance - 1) / (size - 1)
    contrasts = profiles.term_effects(cov, "interaction")  # The matrix, centred both ways.
    trace = math.fsum(contrasts[i][i] for i in range(size))
    squares = math.fsum((entry / trace) ** 2 for row in contrasts for entry in row)
    epsilon = max(1 / squares, 1) / (size - 1)
    is_spherical = epsilon > 1 - 1e-12  # But for rounding.
    return math.sqrt(variance), rho, 1 if is_spherical else epsilon


def _checked(measures: int, rho: float | None, epsilon: float | None) -> tuple[float, float]:
    if rho is None:
        raise InputError("give `rho`, the correlation between a subject's measurements, or `cov`")
    least = 1 / (measures - 1)
    rho = within(f"with {measures} measures, `rho`", rho, -least, 1, "()")
    if epsilon is None:
        return rho, 1
    return rho, within(f"with {measures} measures, `epsilon`", epsilon, least, 1)


class Repeated(FTest):
    scale = EffectScale("f")
    effects: profiles.RowList | None = None
    covariance: profiles.RowList | None = None

    def __init__(self, term: str, groups: int, measures: int, rho: float, epsilon: float) -> None:
        if term == "between":
            weight = measures / (1 + (measures - 1) * rho)
        else:
            weight, self.error_df_each = measures * epsilon / (1 - rho), (measures - 1) * epsilon
        self.among_groups = 1 if term == "within" else groups - 1
        super().__init__(self.among_groups * self.error_df_each, groups, Allocation(groups), weight)
        self.name, self.title = f"repeated {term}", f"Repeated measures ({term})"
        self.test = f"the F test of the {term} term on {measures} repeated measures"
        self.assumptions = f"independent subjects, and normal measures that correlate by {rho:.4g}"
        if term != "between":
            self.assumptions += f" with a sphericity (epsilon) of {epsilon:.4g}"
            if epsilon < 1:
                self.test += ", with the Greenhouse-Geisser correction,"
                self.approximation = "without sphericity, the statistic is not a noncentral F"
                self.draws_per_study = measures * max(measures, groups)

    def rejections(self, rng: "Generator", studies: int, study: Study) -> Any:
        if not self.approximation:
            return super().rejections(rng, studies, study)
        if self.covariance is None:
            raise InputError(
                "without sphericity, the real power depends on more than f and epsilon; "
                "to simulate it, give `means` and `cov`"
            )
        return self._greenhouse_geisser(rng, studies, study)

    def _greenhouse_geisser(self, rng: "Generator", studies: int, study: Study) -> Any:
        import numpy as np

        from variate import wishart

        cov, effects = np.array(self.covariance), np.array(self.effects)
        rank, error_df = len(cov) - 1, study.total - self.fitted
        basis = np.linalg.qr(np.diff(np.eye(len(cov))))[0]  # Orthonormal contrasts.
        variances, axes = np.linalg.eigh(basis.T @ cov @ basis)
        # Only the trace of the noncentral Wishart matrix is tested: a chi-square along each axis.
        ncps = study.n * ((effects @ basis @ axes) ** 2).sum(axis=0) / variances
        explained = rng.noncentral_chisquare(self.among_groups, ncps, (studies, rank)) @ variances
        error_law = wishart(error_df, np.diag(variances), allow_singular=True)
        error = error_law.sample(studies, rng=rng, threads=1)
        trace = error.trace(axis1=1, axis2=2)
        # This is the rank times the sample's own epsilon.
        df = trace**2 / np.einsum("kij,kij->k", error, error)
        ratio = explained / self.among_groups / (trace / error_df)
        return upper_tail(F, ratio, self.among_groups * df, error_df * df, 0.0) < study.alpha
