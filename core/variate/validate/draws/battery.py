"""The tests. Each returns a p-value that is exact or errs on the high side, and what it saw."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from variate import ncbeta, ncx2
from variate._kernels.special.normal import normal_cdf
from variate._support import triangular
from variate._support.arrays import Array
from variate.scale import entry_name, variable_name
from variate.validate.draws.scores import below_diagonal, chi_square_scores
from variate.validate.draws.tally import EDGES, LAGS, Moments, Tally

LARGEST_DF = 1e15  # That `ncx2` accepts.
FEWEST_FOR_INDEPENDENCE = 20
LEAST_VARIANCE = 1e-9  # A score that varies less is stuck, and its correlations are noise.
TESTS_OF_A_LAW = 3  # Location, spread and shape.
FINGERPRINT_CLASH = 2.0**-64
DEPENDENCE, REPEATS = "independent draws", "repeats"


class Finding(NamedTuple):
    p_value: float
    seen: str


def findings(tally: Tally) -> dict[str, Finding]:
    """Every test that applies to this many draws of this size, by name."""
    found = {} if tally.blind else _bartlett_findings(tally)
    if tally.variances is not None:
        found["variances"] = _variances(tally.variances, tally)
    return found | {REPEATS: _repeats(tally)}


def _bartlett_findings(tally: Tally) -> dict[str, Finding]:
    found = {"chi-squares": _law(tally.pivots, lambda _: "pooled")}
    if tally.claim.scale.dim > 1:
        found["normals"] = _law(tally.normals, lambda _: "pooled")
        found["each variable"] = _law(tally.watched, lambda index: _name(tally, index))
        found["trace"] = _law(tally.trace, lambda _: "whitened")
        found["z'Wz"] = _law(tally.forms, ("equal weights", "alternating weights").__getitem__)
        if 1 < tally.count <= LARGEST_DF / tally.claim.df:
            found["mean matrix"] = _mean_matrix(tally)
        if tally.count >= FEWEST_FOR_INDEPENDENCE:
            found["independent entries"] = _entry_correlation(tally)
    if tally.count >= FEWEST_FOR_INDEPENDENCE:
        found[DEPENDENCE] = _autocorrelation(tally)
    return found


def _law(moments: Moments, name: Callable[[int], str]) -> Finding:
    """The worst departure of any column from a standard normal law."""
    count, columns = moments.count, len(moments.sums)
    means, squares = moments.sums / count, moments.squares / count

    at = int(np.abs(means).argmax())
    p_value = _both_tails(means[at] * math.sqrt(count))
    candidates = [Finding(p_value, f"{name(at)}: mean score {means[at]:.3g}, for 0")]
    for at, tail in ((int(squares.argmax()), ncx2.sf), (int(squares.argmin()), ncx2.cdf)):
        p_value = 2 * float(tail(float(moments.squares[at]), float(count), 0.0))
        candidates.append(Finding(p_value, f"{name(at)}: mean square {squares[at]:.4g}, for 1"))
    candidates.append(_shape(moments, name))
    worst = min(candidates, key=lambda finding: finding.p_value)
    return _allowing_for(TESTS_OF_A_LAW * columns, worst)


def _shape(moments: Moments, name: Callable[[int], str]) -> Finding:
    """The share of scores below each edge, under Chernoff's bound on a binomial tail."""
    expected = np.array([normal_cdf(edge) for edge in EDGES])
    shares = moments.histograms.cumsum(axis=1)[:, :-1] / moments.count
    divergence = sum(
        share * np.log(np.maximum(share, 1e-300) / probability)
        for share, probability in ((shares, expected), (1 - shares, 1 - expected))
    )
    at, edge = divmod(int(np.argmax(divergence)), len(EDGES))
    return Finding(
        2 * len(EDGES) * math.exp(-moments.count * np.max(divergence)),
        f"{name(at)}: {shares[at, edge]:.3%} of scores below {EDGES[edge]:g}, "
        f"for {expected[edge]:.3%}",
    )


def _mean_matrix(tally: Tally) -> Finding:
    """The whitened draws add up to one standard Wishart matrix, whose own scores are tested."""
    dim, df = tally.claim.scale.dim, tally.claim.df * tally.count
    seen = f"whitened, it is off by up to {np.abs(tally.total / df - np.eye(dim)).max():.3g}"
    factor = triangular.cholesky(tally.total)
    if factor is None:
        return Finding(0.0, seen)
    pivots = chi_square_scores(factor.diagonal() ** 2, df - np.arange(dim, dtype=float))
    squares = float((pivots**2).sum() + (below_diagonal(factor[None]) ** 2).sum())
    return Finding(float(ncx2.sf(squares, dim * (dim + 1) / 2, 0.0)), seen)


def _variances(sums: Array, tally: Tally) -> Finding:
    """Rounding gets the benefit of the doubt, so this test also reaches the rows that it hides."""
    least, most = sums / tally.count
    at = int(np.maximum(least, -most).argmax())
    doubt = max(0.0, least[at], -most[at])
    name = variable_name(at, tally.claim.scale.labels)
    seen = f"{name}, whitened: mean score {least[at]:.3g} to {most[at]:.3g}, for 0"
    return _allowing_for(len(least), Finding(_both_tails(doubt * math.sqrt(tally.count)), seen))


def _entry_correlation(tally: Tally) -> Finding:
    count, sums, inverse_lengths = tally.count, tally.watched.sums, _inverse_lengths(tally.watched)
    centred = tally.products - np.outer(sums, sums) / count
    correlations = np.triu(centred * np.outer(inverse_lengths, inverse_lengths), 1).clip(-1, 1)
    first, second = divmod(int(np.abs(correlations).argmax()), len(sums))
    largest = float(correlations[first, second])
    finding = Finding(
        float(ncbeta.sf(largest**2, 0.5, count / 2 - 1, 0.0)),
        f"largest correlation {largest:.3g}, of {_name(tally, first)} and {_name(tally, second)}",
    )
    return _allowing_for(math.comb(len(sums), 2), finding)


def _autocorrelation(tally: Tally) -> Finding:
    count, pairs = tally.count, tally.count - np.array(LAGS)[:, None]
    centred = tally.lagged - pairs * (tally.watched.sums / count) ** 2
    correlations = (centred * _inverse_lengths(tally.watched) ** 2).clip(-1, 1)
    correlations += pairs / (count * (count - 1))  # The bias that centring brings.
    pooled = correlations.mean(axis=1)
    lag, at = divmod(int(np.abs(correlations).argmax()), correlations.shape[1])
    single = Finding(
        correlations.size * _both_tails(correlations[lag, at] * math.sqrt(count)),
        f"{_name(tally, at)}: autocorrelation {correlations[lag, at]:.3g} at lag {LAGS[lag]}",
    )
    lag = int(np.abs(pooled).argmax())
    together = Finding(
        len(LAGS) * _both_tails(pooled[lag] * math.sqrt(count * correlations.shape[1])),
        f"pooled: autocorrelation {pooled[lag]:.3g} at lag {LAGS[lag]}",
    )
    return _allowing_for(2, min(together, single))


def _repeats(tally: Tally) -> Finding:
    """Among n draws, a matrix that has a chance of at most q recurs with less than n² q / 2."""
    ordered = np.concatenate(tally.fingerprints)
    ordered.sort()
    recurring = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(recurring) == 0:
        return Finding(1.0, "none")
    fingerprints = np.concatenate(tally.fingerprints, out=ordered)
    involved = np.flatnonzero(np.isin(fingerprints, recurring))
    log_chances = np.concatenate(tally.log_chances)[involved]
    first, second = np.flatnonzero(fingerprints == fingerprints[involved[log_chances.argmin()]])[:2]
    chance = math.exp(log_chances.min()) + FINGERPRINT_CLASH
    seen = f"{len(recurring):,} found; draw {second + 1} equals draw {first + 1}"
    return _allowing_for(math.comb(tally.count, 2), Finding(chance, seen))


def _inverse_lengths(moments: Moments) -> Array:
    """1 over the length of each centred column, or 0 for one that is stuck."""
    centred = moments.squares - moments.sums**2 / moments.count
    return np.asarray(np.where(centred > LEAST_VARIANCE * moments.squares, centred, np.inf) ** -0.5)


def _allowing_for(tests: int, finding: Finding) -> Finding:
    """Bonferroni's bound, for the worst of several tests."""
    return finding._replace(p_value=min(1.0, tests * finding.p_value))


def _both_tails(z: float) -> float:
    return 2 * normal_cdf(-abs(z))


def _name(tally: Tally, watched: int) -> str:
    row, column = tally.position(watched)
    kind = "chi-square" if row == column else "normal"
    return f"{kind} {entry_name(row, column, tally.claim.scale.labels)}"
