"""Tests of whether draws depend on each other: by correlation at any lag, and by repeats."""

import math

import numpy as np

from variate._support.arrays import Array
from variate.validate.draws._scorer import Finding
from variate.validate.draws._tally import DrawsTally

LEAST_VARIANCE = 1e-9  # A score that varies less is stuck, and its correlations are noise.
LONGEST_SERIES = 2**17  # A longer series is summed in blocks, which keeps its long lags visible.
NEIGHBOURS = 3  # Rounding may put this few other draws between a draw and its repeat.
SINGLE_SPACING = 5e-7  # How far apart neighbouring scores may be in single precision.
USUAL_SCORE = 5.0  # Past this, the scores of a wrong law pile up at the largest one possible.
SORTED_PART = 2**16


def autocorrelation(tally: DrawsTally, names: list[str]) -> Finding:
    """The worst of three views: each variable, all of them pooled, and the whole stream's sums."""
    early = np.concatenate(tally.early_scores)
    products = _lagged_products(early.T)
    each = products / np.maximum(products[:, :1], 1e-300)
    worst = np.abs(each).argmax(axis=0)
    p_value, lag, value = _worst_lag(each[worst, np.arange(len(early))], len(early), 1)
    views = [Finding(len(names) * p_value, _seen(names[worst[lag]], value, lag))]
    if len(names) > 1:
        pooled = products.sum(axis=0) / max(products[:, 0].sum(), 1e-300)
        p_value, lag, value = _worst_lag(pooled, len(early), len(names))
        views.append(Finding(p_value, _seen("pooled", value, lag)))
    if tally.count > len(early):
        width = math.ceil(tally.count / LONGEST_SERIES)
        blocks = tally.tracks["sum"][: tally.count // width * width].reshape(-1, width)
        (products,) = _lagged_products(blocks.sum(axis=1, dtype=float)[None])
        p_value, lag, value = _worst_lag(products / max(products[0], 1e-300), len(blocks), 1)
        name = f"sums over {width:,} draws" if width > 1 else "sums"
        views.append(Finding(p_value, _seen(name, value, lag * width)))
    return min(views).allowing_for(len(views))


def _seen(name: str, correlation: float, lag: int) -> str:
    return f"{name}: autocorrelation {correlation:.3g} at lag {lag:,}"


def _lagged_products(series: Array) -> Array:
    """For each centred row, the sum of the products of its values 0, 1, 2... places apart."""
    count = series.shape[1]
    centred = np.ascontiguousarray(series) - series.mean(axis=1, keepdims=True)
    centred[(centred**2).sum(axis=1) <= LEAST_VARIANCE * (series**2).sum(axis=1)] = 0
    step = 2 ** max(count.bit_length() - 2, 0)  # The FFT is quick at 4 to 8 times a power of 2.
    length = math.ceil(2 * count / step) * step
    spectrum = np.fft.rfft(centred, length)
    return np.fft.irfft(spectrum.real**2 + spectrum.imag**2, length)[:, :count]


def _worst_lag(correlations: Array, count: int, series: int) -> tuple[float, int, float]:
    """A p-value over all lags, with the worst lag and its correlation, for pooled normal series.

    A correlation above t is a positive quadratic form, whose matrix has eigenvalues λ - t. The λ
    lie symmetrically within ±1 and their squares sum to half the number of pairs, so Chernoff's
    bound, at any s below 1, is as follows. Its last term pays for the centring. Each lag gets a
    share of alpha in proportion to 1 / lag, since the short ones are the usual suspects.
    """
    lags, t = np.arange(1, count), np.abs(correlations[1:]).clip(max=1 - 1e-9)
    half_pairs = (count - lags) / 2
    s = (
        2
        * count
        * t
        / (half_pairs + np.sqrt(half_pairs**2 + 4 * count * (count - half_pairs) * t**2))
    )
    bound = (count - 1) / 2 * np.log1p(-s * t) - half_pairs / 4 * np.log1p(-s * s) + np.log1p(s) / 2
    log_p = series * bound + np.log(2 * lags * (1 + math.log(count)))
    lag = int(log_p.argmin()) + 1
    return math.exp(min(log_p[lag - 1], 0.0)), lag, float(correlations[lag])


def repeats(tally: DrawsTally, variables: int, resolution: float) -> Finding:
    """The two draws that lie closest together, in their first two or three scores.

    Two independent standard normals differ by less than d with a chance below d / √π.
    """
    tracks = tally.tracks
    names = ("first", "second", "third")[:variables]
    spreads = [max(min(float(tracks[name][:SORTED_PART].std()), 1), 1e-300) for name in names]
    order = np.argsort(tracks["first"])
    closest = []
    for start in range(0, tally.count - 1, SORTED_PART):
        places = order[start : start + SORTED_PART + NEIGHBOURS]
        part = tracks.take(places)
        usual = np.abs(part["first"]) < USUAL_SCORE
        columns = [part[name][usual].astype(float) for name in names]
        for step in range(1, min(NEIGHBOURS + 1, len(columns[0]))):
            gaps = [np.abs(x[step:] - x[:-step]) for x in columns]
            for chance, at, gap in _closest_pairs(gaps, spreads, resolution):
                closest.append((chance, sorted(places[usual][[at, at + step]].tolist()), gap))
    if not closest:
        return Finding(1.0, "none")
    chance, (one, other), gap = min(closest)
    seen = f"the closest are draws {one + 1:,} and {other + 1:,}, {gap:.2g} apart in their scores"
    return Finding(chance, seen).allowing_for(2 * math.comb(tally.count, 2))


def _closest_pairs(
    gaps: list[Array], spreads: list[float], resolution: float
) -> list[tuple[float, int, float]]:
    """Judged by two scores and by three: the chance of a pair so close, its place, and its gap.

    One score alone is no evidence, since sound generators make variates from as few as 24 bits.
    """
    found, widest = [], gaps[0] / spreads[0]
    for others, gap in enumerate(gaps):
        if others:
            widest = np.maximum(
                widest, gap * (gap > SINGLE_SPACING * spreads[others]) / spreads[others]
            )
        if others or len(gaps) == 1:
            at = int(widest.argmin())
            side = min(max(float(widest[at]), resolution), 2.0)
            volume = side * max(side, 2 * SINGLE_SPACING) ** others
            found.append((volume / math.pi ** ((others + 1) / 2), at, float(widest[at])))
    return found
