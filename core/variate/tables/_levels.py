"""Prices and other levels, whose rows follow from one another and are no sample."""

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import listed
from variate.tables._columns import DataError
from variate.tables._factors import Factor

FEWEST_ROWS, JUDGED_ROWS, JUDGED_COLUMNS = 20, 1000, 50
# Von Neumann's ratio, the mean squared step over the variance, is 2 for independent rows. For a
# random walk of n steps it is under 50 / n, in over 99% of simulated walks.
WALK_RATIO, LEAST_RATIO, MOST_RATIO = 50, 0.05, 0.7
# Noise about a trend takes back half of each step with the next, and a walk takes back none.
MOST_REVERSAL = 0.25
LEAST_TURNS = 0.2  # The share of steps at which a walk turns. A sorted column never does.
LARGEST_STEP = 0.25  # Of the logarithm, as a root mean square. A volatile share has 0.15 a month.
MOST_LONE_RATIO, LARGEST_LONE_STEP = 0.35, 0.1  # One column by itself is less evidence.


def refuse_levels(
    values: Array, labels: tuple[str, ...], groups: Factor | None, is_dated: bool
) -> None:
    """Stop if most columns are positive, and wander up and down by small steps as prices do.

    Where the table `is_dated`, several levels that only rise are not just sorted.
    """
    rows = values[:JUDGED_ROWS, :JUDGED_COLUMNS]
    if len(rows) < FEWEST_ROWS or _most_reach_zero(rows[:FEWEST_ROWS]):
        return
    if groups is not None:  # A step between groups would pass for a drift.
        codes = groups.codes[:JUDGED_ROWS]
        rows = rows[codes == np.bincount(codes + 1).argmax() - 1]
    if len(rows) < FEWEST_ROWS:
        return
    with np.errstate(all="ignore"):  # Without gaps, this settles most other tables at once.
        is_rough = np.square(np.diff(rows, axis=0)).mean(axis=0) > MOST_RATIO * rows.var(axis=0)
    smooth = np.flatnonzero(~is_rough).tolist()
    wandering = [labels[j] for j in smooth if _wanders(rows[:, j], rows.shape[1] == 1, is_dated)]
    if 2 * len(wandering) > rows.shape[1]:
        verb = "drifts" if len(wandering) == 1 else "drift"
        raise DataError(
            f"{listed(wandering)} {verb} from row to row like prices, so the rows are not "
            "independent; add `prices=True` to use the log returns, or `prices=False` to use the "
            "values as they are"
        )


def _most_reach_zero(rows: Array) -> bool:
    """Whether half of the columns have a value that no price can have."""
    return bool(2 * np.count_nonzero(np.fmin.reduce(rows) <= 0) >= rows.shape[1])


def _wanders(column: Array, is_alone: bool, is_dated: bool) -> bool:
    levels = column[~np.isnan(column)]
    if len(levels) < FEWEST_ROWS or levels.min() <= 0:
        return False
    logs = np.log(levels)
    steps = np.diff(logs)
    moves = np.sign(steps[steps != 0])
    if 2 * len(moves) < len(steps):  # Such as the settings of an experiment.
        return False
    squared_step = np.mean(steps * steps)
    limit = np.clip(
        WALK_RATIO / len(levels), LEAST_RATIO, MOST_LONE_RATIO if is_alone else MOST_RATIO
    )
    largest_step = LARGEST_LONE_STEP if is_alone else LARGEST_STEP
    is_smooth = squared_step < min(limit * logs.var(), largest_step**2)
    shocks = steps - steps.mean()
    allowed_reversal = MOST_REVERSAL + 0.5 / np.sqrt(len(shocks))  # With some sampling error.
    reverses = -(shocks[1:] @ shocks[:-1]) > allowed_reversal * (shocks @ shocks)
    turns = np.mean(moves[1:] != moves[:-1]) > LEAST_TURNS
    return bool(is_smooth and not reverses and (turns or (is_dated and not is_alone)))
