"""The tests that every law's scores must pass."""

import math

import numpy as np

from variate import ncbeta, ncx2
from variate._kernels.special.normal import normal_cdf
from variate.validate.draws import _dependence
from variate.validate.draws._repeats import repeats
from variate.validate.draws._scorer import EACH, Finding, Scorer
from variate.validate.draws._tally import EDGES, DrawsTally, ScoreTotals

FEWEST_FOR_CORRELATIONS = 20
TESTS_OF_A_LAW = 3  # Location, spread and shape.
DEPENDENCE, REPEATS, EXTREMES = "independent draws", "repeats", "extremes"


def findings(tally: DrawsTally, scorer: Scorer) -> dict[str, Finding]:
    """Every test that applies to this many draws of this size, by name."""
    found, names = {}, scorer.names[EACH]
    testable = scorer.can_test(tally.count)
    if testable:
        pooled = {name: tally.totals[EACH].pooled(rows) for name, rows in scorer.pools.items()}
        totals = pooled | tally.totals
        found = {name: _normality(totals[name], scorer.names[name]) for name in totals}
        found[EXTREMES] = _extreme(tally.totals[EACH], names)
    found |= scorer.findings(tally.sums, tally.count, testable)
    if not testable or tally.count < 2:
        return found
    if scorer.are_independent and len(names) > 1 and tally.count >= FEWEST_FOR_CORRELATIONS:
        found["independent entries"] = _entry_correlation(tally, names)
    found[DEPENDENCE] = _dependence.autocorrelation(tally, names, scorer.are_independent)
    own = scorer.repeats(tally.early_draws)
    found[REPEATS] = own or repeats(tally, len(names), scorer.resolution)
    return found


def _extreme(totals: ScoreTotals, names: list[str]) -> Finding:
    """One wild draw among many moves no average."""
    at = int(totals.largest.argmax())
    largest = float(totals.largest[at])
    finding = Finding(both_tails(largest), f"{names[at]}: a score of size {largest:.3g}")
    return finding.allowing_for(totals.size * len(names))


def _normality(totals: ScoreTotals, names: list[str]) -> Finding:
    """The worst departure of any variable from a standard normal law."""
    count, variables = totals.size, len(totals.sums)
    means, squares = totals.sums / count, totals.squares / count

    at = int(np.abs(means).argmax())
    p_value = both_tails(means[at] * math.sqrt(count))
    candidates = [Finding(p_value, f"{names[at]}: mean score {means[at]:.3g}, for 0")]
    for at, tail in ((int(squares.argmax()), ncx2.sf), (int(squares.argmin()), ncx2.cdf)):
        p_value = 2 * float(tail(float(totals.squares[at]), float(count), 0.0))
        candidates.append(Finding(p_value, f"{names[at]}: mean square {squares[at]:.4g}, for 1"))
    candidates.append(_shape(totals, names))
    worst = min(candidates, key=lambda finding: finding.p_value)
    return worst.allowing_for(TESTS_OF_A_LAW * variables)


def _shape(totals: ScoreTotals, names: list[str]) -> Finding:
    """The share of scores below each edge, under Chernoff's bound on a binomial tail."""
    expected = np.array([normal_cdf(edge) for edge in EDGES])
    shares = totals.histograms.cumsum(axis=1)[:, :-1] / totals.size
    divergence = sum(
        share * np.log(np.maximum(share, 1e-300) / probability)
        for share, probability in ((shares, expected), (1 - shares, 1 - expected))
    )
    at, edge = divmod(int(np.argmax(divergence)), len(EDGES))
    return Finding(
        2 * len(EDGES) * math.exp(-totals.size * np.max(divergence)),
        f"{names[at]}: {shares[at, edge]:.3%} of scores below {EDGES[edge]:g}, "
        f"for {expected[edge]:.3%}",
    )


def _entry_correlation(tally: DrawsTally, names: list[str]) -> Finding:
    count, totals = tally.count, tally.totals[EACH]
    centred = tally.products - np.outer(totals.sums, totals.sums) / count
    varies = centred.diagonal() > _dependence.LEAST_VARIANCE * totals.squares
    inverse_lengths = np.where(varies, centred.diagonal(), np.inf) ** -0.5
    correlations = np.triu(centred * np.outer(inverse_lengths, inverse_lengths), 1).clip(-1, 1)
    first, second = divmod(int(np.abs(correlations).argmax()), len(names))
    largest = float(correlations[first, second])
    finding = Finding(
        float(ncbeta.sf(largest**2, 0.5, count / 2 - 1, 0.0)),
        f"largest correlation {largest:.3g}, of {names[first]} and {names[second]}",
    )
    return finding.allowing_for(math.comb(len(names), 2))


def both_tails(z: float) -> float:
    return 2 * normal_cdf(-abs(z))
