"""From prices to returns, and from what a caller holds to one weight for each asset."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np

from variate._support.arrays import Array
from variate._support.labels import (
    Labelled,
    NamedArrayLike,
    are_automatic,
    axes_of,
    column_labels,
    folded,
    matched,
)
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.tables import Choices, History, history

WEIGHT_RANGE = 1e-30, 1e30


def log_returns(prices: Any, labels: Sequence[str] | None = None, **choices: Any) -> Any:
    """Turn rows of prices into rows of log returns, oldest first.

    A row with no price at all is a holiday, and is passed over. Any other missing price leaves the
    returns on both sides of it missing. A return across a long hole in the dates is left out.

    Parameters
    ----------
    prices : array_like, data frame or mapping of columns
        A column for each asset. Rows without dates go oldest first.
    labels : sequence of str, optional
        The assets' names, in place of the table's own.
    **choices
        See `variate.tables.Choices`.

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
    found = history(prices, labels=labels, prices=True, **choices)
    columns = dict(zip(found.labels, found.values.T, strict=True))
    if hasattr(prices, "iloc"):
        return _as_pandas(found, prices.to_frame() if prices.ndim == 1 else prices)
    if isinstance(prices, Mapping):
        return columns
    if hasattr(prices, "with_columns"):
        return type(prices)(columns)
    return Labelled(found.values, None, found.labels) if column_labels(prices) else found.values


def positions(
    prices: Any,
    holdings: NamedArrayLike,
    labels: Sequence[str] | None = None,
    **choices: Any,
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
        The assets' names, in place of the table's own.
    **choices
        See `variate.tables.Choices`.

    Returns
    -------
    dict
        The money in each asset, which `portfolio` takes as its weights.

    Examples
    --------
    >>> positions([[100, 20], [110, 19]], {"bond": 50}, labels=["gold", "bond"])
    {'gold': 0.0, 'bond': 950.0}
    """
    found, money = read_positions(prices, None, holdings, labels, cast(Choices, choices))
    return dict(zip(found.labels, money.tolist(), strict=True))


def read_positions(
    table: Any,
    weights: "NamedArrayLike | None",
    holdings: "NamedArrayLike | None",
    labels: Sequence[str] | None,
    choices: Choices,
) -> tuple[History, Array]:
    """The table's returns, and the weight of each asset, which for `holdings` is their value."""
    given, name = weights, "weights"
    if holdings is not None:
        if weights is not None:
            raise InputError("`weights` cannot go with `holdings`")
        if choices.get("prices") is False:
            raise InputError("`holdings` are valued at prices, so they cannot go with returns")
        given, name, choices = holdings, "holdings", choices | {"prices": True}
    found = history(
        table, held=lambda assets: as_weights(given, assets, name) != 0, labels=labels, **choices
    )
    amounts = as_weights(given, found.labels, name)
    if holdings is None:
        return found, amounts
    return found, amounts * np.nan_to_num(found.latest_prices(amounts != 0))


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
    if not np.isfinite(full).all():
        j = int(np.isfinite(full).argmin())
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


def _as_pandas(found: History, prices: Any) -> Any:
    """The returns in a frame like that of the prices, with any column of dates as its index."""
    own = {str(name): name for name in prices.columns}
    columns = [own.get(label, label) for label in found.labels]
    only_counts = getattr(prices.index, "start", None) is not None
    index = found.dates if found.dates and only_counts else prices.index[found.rows]
    return type(prices)(found.values, index=index, columns=columns)
