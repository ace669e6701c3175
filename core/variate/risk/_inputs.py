"""From prices to returns, and from what a caller holds to one weight for each asset."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate._support.labels import (
    Labelled,
    NamedArrayLike,
    are_automatic,
    axes_of,
    column_labels,
    folded,
    matched,
)
from variate._support.tables import Columns, DataError, as_columns
from variate._support.wording import counted, listed
from variate.errors import InputError

WEIGHT_RANGE = 1e-30, 1e30


def log_returns(prices: ArrayLike, labels: Sequence[str] | None = None) -> Any:
    """Turn rows of prices into rows of log returns.

    A row with no price at all is a holiday, and is passed over. Any other missing price leaves the
    returns on both sides of it missing.

    Parameters
    ----------
    prices : array_like
        A column for each asset, with the oldest row first. A pandas object may be in any order if
        its index holds dates, or text such as 2020-12-31.
    labels : sequence of str, optional
        The assets' names, for error messages.

    Returns
    -------
    ndarray or data frame
        One row fewer than there are prices. Labelled prices give labelled returns: a data
        frame or a dict gives one of its kind.

    Examples
    --------
    >>> log_returns([[100, 20], [110, 19]]).round(4)
    array([[ 0.0953, -0.0513]])
    """
    table = _oldest_first(prices)
    values, names = _as_prices(table, labels)
    traded = ~np.isnan(values).all(axis=1)
    if traded.sum() < 2:
        raise DataError("too few rows: a return needs two prices")
    returns = np.diff(np.log(values if traded.all() else values[traded]), axis=0)
    if hasattr(table, "iloc"):
        return type(table)(returns, index=table.index[traded][1:], columns=table.columns)
    if isinstance(table, Mapping):
        return dict(zip(table, returns.T, strict=True))
    if hasattr(table, "with_columns"):
        return type(table)(dict(zip(table.columns, returns.T, strict=True)))
    return Labelled(returns, None, names) if column_labels(table) else returns


def positions(
    prices: ArrayLike, holdings: NamedArrayLike, labels: Sequence[str] | None = None
) -> dict[str, float]:
    """Value numbers of shares at each asset's latest price.

    Parameters
    ----------
    prices : array_like
        As for `log_returns`.
    holdings : array_like, Series or mapping
        The number of shares of each asset, negative if they are sold short. With labels, it may
        name only some of the assets.
    labels : sequence of str, optional
        The assets' names. By default those of a data frame.

    Returns
    -------
    dict
        The money in each asset, which `portfolio` takes as its weights.

    Examples
    --------
    >>> positions([[100, 20], [110, 19]], {"bond": 50}, labels=["gold", "bond"])
    {'gold': 0.0, 'bond': 950.0}
    """
    values, assets = _as_prices(_oldest_first(prices), labels)
    shares = as_weights(holdings, assets, "holdings")
    latest = values[-1 - np.isnan(values)[::-1].argmin(axis=0), np.arange(len(assets))]
    if unpriced := [assets[j] for j in np.flatnonzero(np.isnan(latest) & (shares != 0))]:
        raise DataError(f"there is no price for {listed(unpriced)}")
    return dict(zip(assets, (shares * np.nan_to_num(latest)).tolist(), strict=True))


def as_weights(
    weights: "NamedArrayLike | None", assets: Sequence[str], name: str = "weights"
) -> Array:
    """One number for each asset: by default equal fractions, and 0 for an asset not named."""
    if weights is None:
        return np.full(len(assets), 1 / len(assets))
    places = _named_places(weights, assets, name)
    given = matched(weights, name, [assets[j] for j in places], to="the assets")
    if given.size != len(places) or given.squeeze().ndim > 1:
        by_name = (
            "as they have no names" if are_automatic(assets) else "or name those that are held"
        )
        raise InputError(
            f"`{name}` has {counted(given.size, 'value')} for {counted(len(assets), 'asset')}; "
            f"give one for each, {by_name}"
        )
    full = np.zeros(len(assets))
    full[places] = given.ravel()
    for j in np.flatnonzero(~np.isfinite(full))[:1]:
        raise InputError(f"`{name}` has {full[j]} for {assets[j]}; give 0 if it is not held")
    if not full.any():
        raise InputError(f"`{name}` is 0 for every asset, so nothing is held")
    least, most = WEIGHT_RANGE
    if not least < (largest := np.abs(full).max()) < most:
        raise InputError(
            f"the largest of `{name}` is {largest:g}; it must be {least:g} to {most:g}"
        )
    return full


def _named_places(weights: NamedArrayLike, assets: Sequence[str], name: str) -> list[int]:
    """Where the assets that `weights` names stand. Weights that name none are for all."""
    axes = [*axes_of(weights)] or [None]
    is_column = len(axes) == 2 and len(np.asarray(weights)) > 1
    if labels := axes[0 if is_column else -1]:
        for key in (str, folded):
            named = set(map(key, labels))
            places = [j for j, asset in enumerate(assets) if key(asset) in named]
            if len(places) == len(named) == len(labels):
                return places
        if not (are_automatic(labels) or are_automatic(assets)):
            known = set(map(folded, assets))
            unknown = [label for label in labels if folded(label) not in known]
            fault = listed(unknown) if unknown else "an asset twice"
            raise InputError(f"`{name}` names {fault}, but the assets are {listed(assets)}")
    return list(range(len(assets)))


def _as_prices(prices: ArrayLike, labels: Sequence[str] | None) -> Columns:
    values, names = columns = as_columns("prices", prices, labels)
    for cell in np.flatnonzero(values <= 0)[:1].tolist():
        row, column = divmod(cell, len(names))
        raise DataError(
            f"the price of {names[column]} is {values[row, column]:g}, but prices must be "
            "positive; mark it as missing, or if these are returns, give them as returns",
            row,
        )
    return columns


def _oldest_first(prices: Any) -> Any:
    """A pandas object as a frame, sorted if its index holds dates. Anything else as it is."""
    if not hasattr(prices, "iloc"):
        return prices
    frame = prices.to_frame() if prices.ndim == 1 else prices
    dates = frame.index
    if dates.dtype.kind == "O" and not hasattr(dates, "year"):  # Python's dates, or text.
        with suppress(ValueError):
            dates = dates.map(lambda label: datetime.fromisoformat(str(label)))
    if not (len(dates) and hasattr(dates[0], "year")):
        return frame
    if dates.hasnans:
        raise DataError("the date is missing", int(dates.isna().argmax()))
    for date in frame.index[dates.duplicated()][:1]:
        raise DataError(f"{date} has more than one row of prices; keep one")
    return frame.iloc[dates.argsort()]
