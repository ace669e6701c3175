"""What the tests return."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from variate._support.arrays import Array
from variate.inference._hypotheses.display import figures, grid, paragraphs

# What a p-value can rest on.
INDEPENDENT_ROWS = "independent rows"
NORMAL_ROWS = "independent normal rows"
EQUAL_COVARIANCES = "independent normal rows, with one covariance matrix"


class MeanTest(NamedTuple):
    """Hotelling's test of one mean vector.

    Attributes
    ----------
    hypothesis : str
        The null hypothesis, in words.
    statistic : float
        T².
    F, df1, df2
        T² as an F statistic, and that statistic's degrees of freedom.
    p_value, log_p_value : float
        The exact p-value, and its logarithm, which does not underflow.
    rows, rows_left_out : int
        How many rows were used, and how many were not because they lack a value.
    leading, leading_p_value, assumes
        As in every test: which p-value to believe, which here is "exact", and what it assumes.
    partial_eta2 : float
        T² / (T² + rows - 1).
    columns, notes : tuple of str
        The columns that were tested, and what was left out or changed.
    """

    hypothesis: str
    statistic: float
    F: float
    df1: int
    df2: int
    p_value: float
    log_p_value: float
    rows: int
    rows_left_out: int
    leading: str
    leading_p_value: float
    assumes: str
    partial_eta2: float
    columns: tuple[str, ...]
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return paragraphs(self, figures(self, "p_value", "statistic", "F", "df1", "df2"))


class GroupSummary(NamedTuple):
    """The rows of one group.

    Attributes
    ----------
    rows : int
    mean, sd : dict
        Of each column, by its name.
    """

    rows: int
    mean: dict[str, float]
    sd: dict[str, float]


class ResponseTest(NamedTuple):
    """The analysis of variance of one response of a MANOVA. Nothing allows for their number.

    Attributes
    ----------
    statistic, df1, df2
        F, and its degrees of freedom.
    p_value : float
        Exact if the groups have one variance.
    leading_p_value : float
        Of the same kind as the MANOVA's own.
    partial_eta2 : float
        The term's sum of squares, over that of the term and the error.
    """

    statistic: float
    df1: int
    df2: int
    p_value: float
    leading_p_value: float
    partial_eta2: float


class ManovaTest(NamedTuple):
    """The test of one term of a MANOVA.

    Attributes
    ----------
    hypothesis : str
        The null hypothesis, in words.
    statistic : float
        Wilks' lambda.
    dim, df1, df2 : int
        The number of responses, and the degrees of freedom of the term and of the error.
    p_value, log_p_value : float
        The p-value of Wilks' lambda, and its logarithm, which does not underflow. Like those of
        the next three statistics, it is exact if the rows are normal and have one covariance.
    roy, roy_p_value : float
        The largest eigenvalue of H E⁻¹, and its p-value.
    pillai, pillai_p_value, hotelling_lawley, hotelling_lawley_p_value : float
        The two traces, and their p-values, to five digits.
    approximate : tuple of str
        The names of the p-values that are not exact.
    rows, rows_left_out : int
        How many rows were used, and how many were not because they lack a value.
    leading : {"exact", "unequal-cov"}
        Which p-value to believe: Wilks', or one that lets each group have its own covariance.
    leading_p_value, leading_log_p_value : float
        That p-value, and its logarithm.
    assumes : str
        What it assumes, in words.
    F, F_df1, F_df2 : float
        Rao's F for Wilks' lambda, and its degrees of freedom, as papers report them.
    partial_eta2 : float
        F × F_df1 / (F × F_df1 + F_df2).
    responses : dict of ResponseTest
        The test of each response by itself.
    groups : dict of GroupSummary
        For a term of factors alone, the observed means at each of its levels.
    columns, notes : tuple of str
        The responses, and what was left out or changed.
    caveats : tuple of str
        What could not be computed, or is less sure than usual.
    """

    hypothesis: str
    statistic: float
    dim: int
    df1: int
    df2: int
    p_value: float
    log_p_value: float
    roy: float
    roy_p_value: float
    pillai: float
    pillai_p_value: float
    hotelling_lawley: float
    hotelling_lawley_p_value: float
    approximate: tuple[str, ...]
    rows: int
    rows_left_out: int
    leading: str
    leading_p_value: float
    leading_log_p_value: float
    assumes: str
    F: float
    F_df1: int
    F_df2: float
    partial_eta2: float
    responses: dict[str, ResponseTest]
    groups: dict[str, GroupSummary]
    columns: tuple[str, ...]
    notes: tuple[str, ...]
    caveats: tuple[str, ...]

    def __repr__(self) -> str:
        fields = "leading", "leading_p_value", "p_value", "statistic", "F", "F_df1", "F_df2"
        shown = figures(self, *fields, "partial_eta2")
        return paragraphs(self, shown, grid(self.responses, ResponseTest._fields), *self.caveats)


class RepeatedTerm(NamedTuple):
    """The tests of one term of a repeated-measures design. What does not apply to it is None.

    Attributes
    ----------
    statistic, df1, df2
        The univariate F, and its degrees of freedom before any correction.
    p_value : float
        With Greenhouse and Geisser's correction, if the term has several contrasts within subjects.
    uncorrected_p_value : float
        Exact if those contrasts are spherical.
    epsilon : float or None
        Greenhouse and Geisser's estimate, which multiplies both degrees of freedom.
    mauchly, mauchly_p_value : float or None
        Mauchly's W, and its p-value, which is exact for normal subjects.
    wilks, wilks_p_value : float or None
        The multivariate test, which is exact with or without sphericity. Like Mauchly's, it needs
        as many error df as contrasts.
    partial_eta2 : float
        The term's sum of squares, over that of the term and its error.
    leading : {"exact", "greenhouse-geisser", "unequal-cov"}
        Which p-value to believe. Only the last lets each group have its own covariance.
    leading_p_value : float
        That p-value. With the first two kinds it is `p_value`.
    """

    statistic: float
    df1: int
    df2: int
    p_value: float
    uncorrected_p_value: float
    epsilon: float | None
    mauchly: float | None
    mauchly_p_value: float | None
    wilks: float | None
    wilks_p_value: float | None
    partial_eta2: float
    leading: str
    leading_p_value: float


@dataclass(frozen=True, repr=False)
class RepeatedTest(Mapping[str, RepeatedTerm]):
    """A repeated-measures analysis of variance. Indexing it by a term's name gives that term.

    Attributes
    ----------
    terms : dict of RepeatedTerm
        Named with the between-subjects factors first, as "sex:age".
    groups : dict of GroupSummary
        The means in each condition, of each group of subjects or else of "all".
    subjects, subjects_left_out : int
        How many subjects were used, and how many were not because they lack a value.
    columns, notes : tuple of str
        The columns of measurements, and what was left out or changed.
    caveats : tuple of str
        What could not be computed, or is less sure than usual.
    """

    terms: dict[str, RepeatedTerm]
    groups: dict[str, GroupSummary]
    subjects: int
    subjects_left_out: int
    columns: tuple[str, ...]
    notes: tuple[str, ...]
    caveats: tuple[str, ...]

    def __getitem__(self, term: str) -> RepeatedTerm:
        return self.terms[term]

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)

    def __len__(self) -> int:
        return len(self.terms)

    def __repr__(self) -> str:
        fields = "statistic", "df1", "df2", "epsilon", "leading_p_value", "leading", "partial_eta2"
        title = f"Repeated measures of {self.subjects:,} subjects"
        return "\n".join([title, grid(self.terms, fields), *self.caveats, *self.notes])


class CovarianceTest(NamedTuple):
    """A test about covariance matrices.

    Attributes
    ----------
    hypothesis : str
        The null hypothesis, in words.
    statistic : float
    df, residual_df : int
        How many constraints the hypothesis sets, and the degrees of freedom of the covariance.
    p_value, log_p_value : float
        The p-value that is exact for normal rows, and its logarithm, which does not underflow.
    leading : {"exact", "permutation", "bootstrap"}
        Which p-value to believe. It is "exact" unless Mardia's test rejects normality at 5%.
    leading_p_value : float
        That p-value.
    kurtosis, normal_kurtosis, kurtosis_p_value : float
        Mardia's kurtosis, its mean for normal rows, and its approximate two-sided p-value. They
        are NaN for a test from a matrix.
    resamples, seed : int
        How many resamples the leading p-value rests on, if any, and their seed.
    rows, rows_left_out : int
        How many rows were used, and how many were not because they lack a value.
    greenhouse_geisser, huynh_feldt : float or None
        For the sphericity of contrasts, the two estimates of epsilon. Neither is capped at 1.
    assumes : str
        What the leading p-value assumes, in words.
    columns, notes : tuple of str
        The columns that were tested, and what was left out or changed.
    """

    hypothesis: str
    statistic: float
    df: int
    residual_df: int
    p_value: float
    log_p_value: float
    leading: str
    leading_p_value: float
    kurtosis: float
    normal_kurtosis: float
    kurtosis_p_value: float
    resamples: int
    seed: int
    rows: int
    rows_left_out: int
    greenhouse_geisser: float | None = None
    huynh_feldt: float | None = None
    assumes: str = NORMAL_ROWS
    columns: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        fields = "leading", "leading_p_value", "p_value", "statistic", "df", "kurtosis_p_value"
        return paragraphs(self, figures(self, *fields, "greenhouse_geisser", "huynh_feldt"))


class SpikeStep(NamedTuple):
    """The test of one component against the noise that the earlier ones leave.

    Attributes
    ----------
    component : int
        Its number, from 1.
    statistic : float
        Its eigenvalue, on the scale of the law `maxeig(dim, df)`.
    dim, df : int
    p_value, log_p_value : float
    """

    component: int
    statistic: float
    dim: int
    df: int
    p_value: float
    log_p_value: float


class SpikesTest(NamedTuple):
    """How many eigenvalues stand above noise.

    Attributes
    ----------
    hypothesis : str
        The hypothesis of the first step, in words.
    count : int
        The number of components that are significant at `alpha`, however slight they are.
    alpha : float
    statistic, p_value, log_p_value : float
        Those of the first step, which asks whether there is any component at all.
    steps : tuple of SpikeStep
        Each step, up to the first that is not significant.
    eigenvalues : ndarray
        Those of the correlation matrix, in falling order.
    eigenvalues_over_noise : ndarray
        Those of the rescaled data that the last step tested, in units of the noise's variance.
    rows, rows_left_out : int
        How many rows were used, and how many were not because they lack a value.
    shares : ndarray
        Each eigenvalue's share of the standardised columns' variance.
    parallel_count : int
        The count of parallel analysis: how many eigenvalues, from the first, exceed the next field.
    parallel_eigenvalues : ndarray
        What each eigenvalue of uncorrelated normal columns exceeds with the chance `alpha`.
    assumes : str
        What the p-values assume, in words.
    columns, notes : tuple of str
        The columns that were tested, and what was left out or changed.
    caveats : tuple of str
        What is less sure than usual.
    """

    hypothesis: str
    count: int  # type: ignore[assignment]  # It hides the tuple's method of that name.
    alpha: float
    statistic: float
    p_value: float
    log_p_value: float
    steps: tuple[SpikeStep, ...]
    eigenvalues: Array
    eigenvalues_over_noise: Array
    rows: int
    rows_left_out: int
    shares: Array
    parallel_count: int
    parallel_eigenvalues: Array
    assumes: str
    columns: tuple[str, ...]
    notes: tuple[str, ...]
    caveats: tuple[str, ...]

    def __repr__(self) -> str:
        shown = figures(self, "count", "parallel_count", "alpha", "p_value")
        return paragraphs(self, shown, *self.caveats)
