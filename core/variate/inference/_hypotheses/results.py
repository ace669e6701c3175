"""What the tests return."""

from typing import NamedTuple

from variate._support.arrays import Array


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
        The exact p-value of Wilks' lambda, and its logarithm, which does not underflow.
    roy, roy_p_value : float
        The largest eigenvalue of H E⁻¹, and its exact p-value.
    pillai, pillai_p_value, hotelling_lawley, hotelling_lawley_p_value : float
        The two traces, and their p-values.
    approximate : tuple of str
        The names of the p-values that come from an F approximation. With one response, or one
        degree of freedom for the term, there are none.
    rows, rows_left_out : int
        How many rows were used, and how many were not because they lack a value.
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
        Mardia's kurtosis, its mean for normal rows, and its approximate two-sided p-value.
    resamples, seed : int
        How many resamples the leading p-value rests on, if any, and their seed.
    rows, rows_left_out : int
        How many rows were used, and how many were not because they lack a value.
    greenhouse_geisser, huynh_feldt : float or None
        For the sphericity of contrasts, the two estimates of epsilon. Neither is capped at 1.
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
        The number of components that are significant at `alpha`.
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
