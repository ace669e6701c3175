"""Prices that cannot be right, and the days on which prices can be compared."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import counted, listed
from variate.tables._choices import to_paste
from variate.tables._columns import DataError
from variate.tables._roles import middle, share_of_even_steps
from variate.tables._series import Series

# The words that name one instrument's prices and volume, as in "Adj Close" or "AAPL.High".
FIELDS = r"(?<![a-z])(open|high|low|(adj[a-z]*[ ._]?)?close|last|price|vol(ume)?)(?![a-z])"
MOST_FIELDS, BAR_ROWS = 8, 100
# A close jumps about between its low and its high, which lie only a few percent apart. With the
# open between them too, they may lie further apart, as they do over a month.
LEAST_BAR_JUMP, WIDEST_BAR, WIDEST_FULL_BAR = 0.2, 0.1, 0.5

FEWEST_RETURNS = 10  # From which an asset's usual move can be told.
MEDIAN_TO_SD = 1.4826  # For the sizes of normal values.
SPLIT_RATIOS = np.log([1.5, 2, 3, 4, 5])
LEAST_JUMP = np.log(1.4)
ANY_JUMP = np.log(1.9)  # A price that halves or doubles is suspect at any ratio.
SPLIT_SDS, JUMP_SDS = 6, 10  # How unusual a move must be: at the ratio of a split, and at another.
SPLIT_ERROR_SDS = 3  # The day's own move is added to a split.

FROZEN_DAYS, FROZEN_DATED_STEPS, FROZEN_STEPS = 28, 5, 20
FROZEN_CHANCE = 1e-6  # Of such a run, if the price stood still only as often as it does elsewhere.

FEWEST_PAUSES = 5
ALIKE_SHARES = 1.2  # Assets whose numbers of prices are within this factor share a calendar.
REGULAR_SHARE = 0.7  # Of the gaps of a weekly fund come at the usual interval, despite holidays.


def refuse_bars(series: Series) -> None:
    """Refuse columns that are one instrument's open, high, low and close, by name or by value."""
    names = {name.lower() for name in series.labels}
    # Such names become equal once FIELDS is removed: they are empty, or the ticker that they share.
    rests = {re.sub(FIELDS, "", name).strip(" ._/") for name in names}
    if len(rests) < len(names) or names > {"volume"} or _are_bars(series.values):
        raise DataError(
            f"{listed(series.labels)} look like an instrument's open, high, low, close or volume, "
            "and not like assets; name the prices to use with `columns`"
        )


def _are_bars(values: Array) -> bool:
    if not 3 <= values.shape[1] <= MOST_FIELDS:
        return False
    rows = values[~np.isnan(values).any(axis=1)][:BAR_ROWS]
    if len(rows) < FEWEST_RETURNS:
        return False
    is_below = np.asarray((rows[:, :, None] <= rows[:, None, :]).all(axis=0))
    np.fill_diagonal(is_below, False)
    for low, high in np.argwhere(is_below).tolist():
        widths = rows[:, high] - rows[:, low]
        inside = rows[widths > 0][:, is_below[low] & is_below[:, high]]
        if not inside.size:
            continue
        shares = (inside - rows[widths > 0, low, None]) / widths[widths > 0, None]
        jumps = np.abs(np.diff(shares, axis=0)).sum(axis=0) / len(rows)
        jumping = np.count_nonzero(jumps > LEAST_BAR_JUMP)
        widest = WIDEST_FULL_BAR if jumping > 1 else WIDEST_BAR
        if jumping and widths.mean() < widest * rows[:, low].mean():
            return True
    return False


def refuse_not_positive(series: Series) -> None:
    if (faults := series.values <= 0).any():
        row, column = np.argwhere(faults)[0].tolist()
        name, price = series.labels[column], series.values[row, column]
        raise DataError(
            f"the price of {name} is {price:g}, but prices must be positive; if it means missing, "
            f"add {to_paste('na', [f'{price:.10g}'])}, and if these are returns, `prices=False`",
            int(series.rows[row]),
        )


def coarsest_calendar(prices: Array, held: Any) -> tuple[Any, list[int]]:
    """A mask of the rows to keep, and the assets that are priced less often than the others.

    A row with no price of a held asset is a holiday. If an asset's gaps come at even intervals,
    as weekends do beside a coin's prices, its days are the only ones on which all can be compared.
    """
    priced = ~np.isnan(prices)
    if priced.all():
        return np.ones(len(prices), bool), []
    priced = priced[:, held]
    kept = priced.any(axis=1)
    if priced[kept].all():
        return kept, []
    pauses = priced[kept][:-1] & ~priced[kept][1:]
    shares = {}
    for place in np.flatnonzero(pauses.sum(axis=0) >= FEWEST_PAUSES).tolist():
        if share_of_even_steps(np.flatnonzero(pauses[:, place]).astype(float)) >= REGULAR_SHARE:
            own = np.flatnonzero(priced[kept, place])
            shares[place] = len(own) / (own[-1] - own[0] + 1)
    sparsest = [
        place for place, share in shares.items() if share < ALIKE_SHARES * min(shares.values())
    ]
    if not sparsest:
        return kept, []
    return priced[:, sparsest].any(axis=1), np.flatnonzero(held)[sparsest].tolist()


def suspect_prices(series: Series, returns: Array) -> Iterator[tuple[int, DataError]]:
    """Each asset with a jump or a frozen price. `returns[i]` leads from row i to the next."""
    sizes = np.abs(returns)
    for column in np.flatnonzero((sizes > LEAST_JUMP).any(axis=0)).tolist():
        if (step := _jump(sizes[:, column])) is not None:
            before, after = series.values[step : step + 2, column]
            found = f"goes from {before:g} to {after:g}{_when(series, step + 1, 'on')}"
            advice = "as at a split that was not adjusted; adjust the prices before it"
            yield column, _fault(series, column, step + 1, f"{found}, {advice}")
    for column in np.flatnonzero(
        np.count_nonzero(sizes == 0, axis=0) >= FROZEN_DATED_STEPS
    ).tolist():
        if run := _frozen_run(sizes[:, column], series.days):
            stay = f"{counted(len(run) + 1, 'row')}{_when(series, run.start, 'from')}"
            found = f"stays at {series.values[run.start, column]:g} for {stay}"
            advice = "as if it was no longer updated; blank those prices"
            yield column, _fault(series, column, run.start, f"{found}, {advice}")


def _jump(sizes: Array) -> int | None:
    moves = sizes[sizes > 0]
    if len(moves) < FEWEST_RETURNS:
        return None
    sd = MEDIAN_TO_SD * middle(moves)
    for step in np.flatnonzero(sizes > max(LEAST_JUMP, SPLIT_SDS * sd)).tolist():
        is_split = np.abs(SPLIT_RATIOS - sizes[step]).min() < SPLIT_ERROR_SDS * sd
        if is_split or sizes[step] > max(ANY_JUMP, JUMP_SDS * sd):
            return int(step)
    return None


def _frozen_run(sizes: Array, days: Array | None) -> range | None:
    """The longest run of steps without a move, if the asset's other steps make it incredible."""
    edges = np.flatnonzero(np.diff(sizes == 0, prepend=False, append=False)).reshape(-1, 2)
    run = range(*edges[np.diff(edges).argmax()].tolist())
    if days is None:
        is_long = len(run) >= FROZEN_STEPS
    else:
        is_long = len(run) >= FROZEN_DATED_STEPS and days[run.stop] - days[run.start] >= FROZEN_DAYS
    moving, still = int((sizes > 0).sum()), int((sizes == 0).sum()) - len(run)
    if not is_long or moving < max(FEWEST_RETURNS, still):  # Such as cash, or a pegged rate.
        return None
    return run if ((still + 1) / (still + moving + 1)) ** len(run) < FROZEN_CHANCE else None


def _when(series: Series, row: int, word: str) -> str:
    return f" {word} {series.dates[row]}" if series.dates else ""


def _fault(series: Series, column: int, row: int, finding: str) -> DataError:
    name = series.labels[column]
    remedy = f"add {to_paste('exclude', [name])}, or add `trust_prices=True` if this is real"
    return DataError(f"the price of {name} {finding}, or {remedy}", int(series.rows[row]))
