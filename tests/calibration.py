"""The verdict of a simulation-based calibration (Talts et al. 2018)."""

import numpy as np
from scipy import stats

DRAWS = 39  # Among which the truth is ranked.


def least_p_value(ranks):
    """The mean and the spread of each quantity's ranks, against those of a uniform."""
    u = (np.array(ranks) + 0.5) / (DRAWS + 1) - 0.5
    z = np.concatenate([u.mean(axis=0) * 12**0.5, ((u**2).mean(axis=0) - 1 / 12) * 180**0.5])
    return min(2 * stats.norm.sf(abs(z) * len(u) ** 0.5)) * len(z)
