"""The test of whether draws are correlated with earlier ones, at any lag."""

import math

import numpy as np

from variate._support.arrays import Array
from variate.validate.draws._scorer import Finding
from variate.validate.draws._tally import DrawsTally

LEAST_VARIANCE = 1e-9  # A score that varies less is stuck, and its correlations are noise.
LONGEST_SERIES = 2**17  # A longer series is summed in blocks, which keeps its long lags visible.


def autocorrelation(tally: DrawsTally, names: list[str], can_pool: bool) -> Finding:
    """The worst of three views: each variable, all of them pooled, and the whole stream's sums.

    Pooling needs the scores of a draw to be independent of each other.
    """
    early = np.concatenate(tally.early_scores, axis=1)
    count = early.shape[1]
    products = _lagged_products(early)
    each = _as_correlations(products)
    p_value, lag = _worst_lag(np.abs(each).max(axis=0), count, 1)
    worst = int(np.abs(each[:, lag]).argmax())
    views = [Finding(len(names) * p_value, _seen(names[worst], each[worst, lag], lag))]
    if len(names) > 1 and can_pool:
        pooled = _as_correlations(products.sum(axis=0))
        p_value, lag = _worst_lag(np.abs(pooled), count, len(names))
        views.append(Finding(p_value, _seen("pooled", pooled[lag], lag)))
    if tally.count > count:
        width = math.ceil(tally.count / LONGEST_SERIES)
        blocks = tally.score_sums[: tally.count // width * width].reshape(-1, width)
        (summed,) = _as_correlations(_lagged_products(np.einsum("ij->i", blocks)[None]))
        p_value, lag = _worst_lag(np.abs(summed), len(blocks), 1)
        name = f"sums over {width:,} draws" if width > 1 else "sums"
        views.append(Finding(p_value, _seen(name, summed[lag], lag * width)))
    return min(views).allowing_for(len(views))


def _as_correlations(products: Array) -> Array:
    return np.asarray(products / np.maximum(products[..., :1], np.finfo(np.float32).tiny))


def _seen(name: str, correlation: float, lag: int) -> str:
    return f"{name}: autocorrelation {correlation:.3g} at lag {lag:,}"


def _lagged_products(series: Array) -> Array:
    """For each centred row, the sum of the products of its values 0, 1, 2... places apart."""
    count = series.shape[1]
    centred = series - series.mean(axis=1, keepdims=True)
    is_stuck = (centred**2).sum(axis=1) <= LEAST_VARIANCE * (series**2).sum(axis=1)
    centred[is_stuck] = 0
    step = 2 ** max(count.bit_length() - 2, 0)  # The FFT is quick at 4 to 8 times a power of 2.
    length = math.ceil(2 * count / step) * step
    spectrum = np.fft.rfft(centred, length)
    return np.fft.irfft(spectrum * spectrum.conj(), length)[:, :count]


def _worst_lag(sizes: Array, count: int, series: int) -> tuple[float, int]:
    """A p-value over all lags, and the worst lag, from the sizes of pooled series' correlations.

    A correlation above t is a positive quadratic form, whose matrix has eigenvalues λ - t. The λ
    lie symmetrically within ±1 and their squares sum to half the number of pairs, so Chernoff's
    bound, at any s below 1, is as follows. Its last term pays for the centring. Each lag gets a
    share of alpha in proportion to 1 / lag, since the short ones are the usual suspects.
    """
    # Under two standard errors the bound is above 1, so most lags need not be tried.
    lags = np.flatnonzero(sizes**2 * (count**2 * series / 4) > count - np.arange(count))
    lags = np.append(1, lags[lags > 1])
    t, half_pairs = sizes[lags].astype(float).clip(max=1 - 1e-9), (count - lags) / 2
    root = np.sqrt(half_pairs**2 + 4 * count * (count - half_pairs) * t**2)
    s = 2 * count * t / (half_pairs + root)
    bound = (count - 1) / 2 * np.log1p(-s * t) - half_pairs / 4 * np.log1p(-s * s) + np.log1p(s) / 2
    log_p = series * bound + np.log(2 * lags * (1 + math.log(count)))
    worst = int(log_p.argmin())
    return math.exp(min(log_p[worst], 0.0)), int(lags[worst])
