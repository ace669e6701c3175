"""How often VaR is exceeded:  python benchmarks/risk_calibration.py [markets] [simulated]

docs/risk.md has these tables. Together they take about ten minutes.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from arch.data import nasdaq, sp500, wti

from variate import risk

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from garch_markets import PROCESSES, calibration  # noqa: E402

WINDOW = 500


def rolled(prices: np.ndarray, position: int, level: float, model: str) -> tuple[float, float]:
    """The share of days past the VaR of the window before, and the mean quantile loss."""
    returns = np.diff(np.log(prices))
    var = [
        risk.portfolio(window, [position], level=level, model=model, log=True).estimates[1]
        for window in np.lib.stride_tricks.sliding_window_view(returns[:-1], WINDOW)
    ]
    excess = -position * np.expm1(returns[WINDOW:]) - var
    return np.mean(excess > 0), np.mean(excess * (level - (excess <= 0)))


def markets() -> None:
    series = {
        "S&P 500": sp500.load()["Adj Close"],
        **pd.read_csv(ROOT / "examples" / "data" / "eustock_prices.csv"),
        "Nasdaq": nasdaq.load()["Adj Close"],
        "Crude oil": wti.load()["DCOILWTICO"].dropna()[-3000:],
    }
    print("| Position | Past 99% | Past 95% | Normal, past 99% | Quantile loss over normal's |")
    for name, prices in series.items():
        for side, position in (("long", 1), ("short", -1)):
            rate, loss = rolled(prices.to_numpy(), position, 0.99, "filtered")
            wider, _ = rolled(prices.to_numpy(), position, 0.95, "filtered")
            normal_rate, normal_loss = rolled(prices.to_numpy(), position, 0.99, "normal")
            rates = " | ".join(f"{share:.2%}" for share in (rate, wider, normal_rate))
            print(f"| {name}, {side} | {rates} | {loss / normal_loss:.2f} |", flush=True)


def simulated() -> None:
    print("| Returns | Rows | Horizon | Chance past 99% | Covered: volatility, VaR, ES |")
    for name, process in PROCESSES.items():
        for rows, horizon in ((60, 1), (60, 6), (250, 1), (250, 25), (2500, 1), (2500, 250)):
            count = 1500 if rows < 100 else 300  # Short histories vary most.
            chance, *covered = calibration(risk.portfolio, process, rows, horizon, 0.99, count)
            shares = ", ".join(f"{share:.0%}" for share in covered)
            print(f"| {name} | {rows:,} | {horizon} | {chance:.2%} | {shares} |", flush=True)


if __name__ == "__main__":
    for table in (markets, simulated):
        if table.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            table()
            print()
