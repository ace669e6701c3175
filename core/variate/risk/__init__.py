"""A portfolio's risk under a normal model, beside its history, and the least risky portfolio.

Figures are in the units of the returns times those of the weights. A loss counts as positive.
"""

from variate.risk._backtest import Backtest
from variate.risk._inputs import log_returns, positions
from variate.risk._portfolio import from_covariance, portfolio
from variate.risk._result import Risk

__all__ = ["Backtest", "Risk", "from_covariance", "log_returns", "portfolio", "positions"]
