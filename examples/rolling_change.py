"""In which years did the covariance of four European stock indices change?

The prices are from Erste Bank AG, Vienna, by way of R's datasets package.
"""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from variate import inference, risk

TRADING_DAYS = 260

prices = pd.read_csv(Path(__file__).with_name("data") / "eustock_prices.csv")
returns = risk.log_returns(prices)
starts = range(0, len(returns) - TRADING_DAYS + 1, TRADING_DAYS)
years = [returns[start : start + TRADING_DAYS] for start in starts]

print("year  DAX volatility  p-value of a change from the year before")
for number, (before, after) in enumerate(pairwise(years), start=2):
    volatility = np.sqrt(TRADING_DAYS * inference.covariance(after).matrix[0, 0])
    test = inference.equal_cov_test([before, after])
    print(f"{number:4}  {volatility:14.1%}  {test.leading_p_value:.3g} ({test.leading})")
