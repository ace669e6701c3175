"""How much a portfolio may lose, where that risk comes from, and the least risky portfolio.

Figures are in the units of the returns times those of the weights. A loss counts as positive.
"""

from variate.risk._backtest import Backtest, Record
from variate.risk._inputs import log_returns, positions
from variate.risk._known import from_covariance
from variate.risk._portfolio import portfolio
from variate.risk._question import estimate
from variate.risk._result import Risk

__all__ = [
    "Backtest",
    "Record",
    "Risk",
    "estimate",
    "from_covariance",
    "log_returns",
    "portfolio",
    "positions",
]
