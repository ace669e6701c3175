"""How near `risk` comes to the truth on simulated markets. docs/risk.md has these tables.

Name any of weights, intervals and tails to run only those. All three take about three minutes.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.covariance import LedoitWolf

from variate import risk

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from markets import simulate

MARKETS = {
    "50 × 750": (50, 750, {}),
    "50 × 750, 3% of prices missing": (50, 750, {"gaps": 0.03}),
    "50 × 750, one late listing": (50, 750, {"late": 1}),
    "50 × 750, ten late listings": (50, 750, {"late": 10}),
    "50 × 100": (50, 100, {}),
    "200 × 100": (200, 100, {}),
    "500 × 250": (500, 250, {}),
    "200 × 1,000, gaps and ten late listings": (200, 1000, {"gaps": 0.03, "late": 10}),
}


def least_variance(covariance: np.ndarray) -> np.ndarray:
    weights = np.linalg.solve(covariance, np.ones(len(covariance)))
    return weights / weights.sum()


def weights(seeds: int = 20) -> None:
    """The true volatility of minimum-variance weights, over the least that is possible."""
    print("| Assets × rows | `risk` | `LedoitWolf` | Out of sample / truth | Weights covered |")
    for name, (assets, rows, options) in MARKETS.items():
        figures = []
        for seed in range(seeds):
            market = simulate(seed, assets, rows, **options)
            result = risk.portfolio(market.returns, model="normal")
            complete = market.returns[~np.isnan(market.returns).any(axis=1)]
            peer = np.full(assets, np.nan)
            if len(complete) > 2:
                peer = least_variance(LedoitWolf(store_precision=False).fit(complete).covariance_)
            truth, best = market.volatility(result.minimum_variance), market.least_volatility()
            pairs = zip(result.summary[3:], least_variance(market.covariance), strict=False)
            covered = np.mean([row.q2_5 < weight < row.q97_5 for row, weight in pairs])
            claimed = result.out_of_sample_volatility / truth
            figures.append((truth / best, market.volatility(peer) / best, claimed, covered))
        line = "| {} | {:.3f} | {:.3f} | {:.3f} | {:.0%} |".format(name, *np.mean(figures, axis=0))
        print(line.replace("nan", "no complete rows"), flush=True)


def intervals(seeds: int = 400) -> None:
    """How often the volatility's 95% interval holds the truth, with one late listing."""
    first, second = np.eye(50)[:2]
    portfolios = {
        "Equal weights": (np.full(50, 0.02), {}),
        "The late asset alone": (first, {}),
        "The late asset less another": (first - second, {}),
        "The late asset less its twin": (first - second, {"twins": 25}),
        "Equal weights, with 3% of prices missing too": (np.full(50, 0.02), {"gaps": 0.03}),
    }
    print("| Portfolio | Covered |")
    for name, (held, options) in portfolios.items():
        covered = []
        for seed in range(seeds):
            market = simulate(seed, 50, 750, late=1, **options)
            row = risk.portfolio(market.returns, held, model="normal").figure("volatility")
            covered.append(row.q2_5 < market.volatility(held) < row.q97_5)
        print(f"| {name} | {np.mean(covered):.1%} |", flush=True)


def tails(seeds: int = 400) -> None:
    """The same for equal weights on complete returns that have a t law."""
    print("| Returns | Normal interval | Heavy-tail interval |")
    for df in (None, 8, 5):
        covered = []
        for seed in range(seeds):
            market = simulate(seed, 5, 750, df=df)
            result = risk.portfolio(market.returns, model="normal")
            truth = market.volatility(np.full(5, 0.2))
            row, (low, high) = result.figure("volatility"), result.heavy_tail_interval
            covered.append((row.q2_5 < truth < row.q97_5, low < truth < high))
        name = f"t with {df} df" if df else "Normal"
        print("| {} | {:.1%} | {:.1%} |".format(name, *np.mean(covered, axis=0)))


if __name__ == "__main__":
    for table in (weights, intervals, tails):
        if table.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            table()
            print()
