"""Whether columns of numbers can be fitted: their units, and their rank.

Nothing here forms X'X: QR keeps the digits that it would lose on data such as longley's.
"""

from collections.abc import Sequence

import numpy as np

from variate._support import triangular
from variate._support.arrays import Array
from variate._support.wording import listed
from variate.tables._choices import to_paste
from variate.tables._columns import DataError

SIZE_RANGE = 1e-60, 1e60  # The variance of a variance is a fourth power, and must fit a double.
# A column is collinear if earlier ones explain all but this share of its length. Responses need
# the larger margin because their covariance squares it.
COLLINEAR, COLLINEAR_RESPONSE = 1e-11, 1e-7
ROWS_PER_QR = 4096


def upper_factor(rows: Array) -> Array:
    """The square upper triangular R, with no negative diagonal, for which R'R = rows'rows."""
    width = rows.shape[1]
    factor = np.zeros((width, width))
    step = max(ROWS_PER_QR, 4 * width)  # Pieces that stay in the cache are faster than the whole.
    for first in range(0, len(rows), step):
        factor[:] = np.linalg.qr(np.vstack([rows[first : first + step], factor]), mode="r")
    return factor * np.where(factor.diagonal() < 0, -1.0, 1.0)[:, None]


def check_sizes(names: Sequence[str], *tables: Array) -> None:
    """Refuse a column, of these parts of one table, whose units put it outside `SIZE_RANGE`."""
    sizes = np.max([np.fmax.reduce(np.abs(rows), initial=0) for rows in tables], axis=0)
    least, most = SIZE_RANGE
    if (outside := (sizes > most) | ((sizes < least) & (sizes > 0))).any():
        j = outside.argmax()
        raise DataError(
            f"column {names[j]} reaches {sizes[j]:.3g}, outside the range {least:g} to {most:g}; "
            "change its units"
        )


def check_rank(
    factor: Array,
    names: Sequence[str],
    offsets: Array,
    *,
    intercept: bool = False,
    predictors: int = 0,
    where: str = "",
) -> None:
    """Name the columns that are constant, or the first that earlier ones determine.

    `factor` is the `upper_factor` of the columns, and `offsets` the length of what centring took
    from each: its mean times √rows. The first `predictors` columns are not responses, and with
    `intercept` the very first is all ones. `where` follows the finding in a message.
    """
    lengths = np.linalg.norm(factor[int(intercept) :], axis=0)
    # What rounding leaves of a column: in its offset, and in the arithmetic.
    noise = np.finfo(float).eps * np.abs(offsets) + COLLINEAR * np.linalg.norm(factor, axis=0)
    noise += COLLINEAR_RESPONSE * np.linalg.norm(factor[predictors:], axis=0)
    if constant := [names[j] for j in range(intercept, len(names)) if lengths[j] <= noise[j]]:
        verb, them = ("is", "it") if len(constant) == 1 else ("are", "them")
        remedy = f"leave {them} out{_how(constant, predictors)}"
        raise DataError(f"{listed(constant)} {verb} constant{where}; {remedy}")
    # Row j of the inverse weighs the columns so as to cancel all it can of column j.
    low = factor.T.copy()
    np.fill_diagonal(low, np.maximum(factor.diagonal(), noise / 2))
    with np.errstate(all="ignore"):
        weights = np.abs(triangular.invert_lower(low))
        dependent = np.flatnonzero(weights @ noise >= 1)
    if len(dependent):
        j = dependent[0]
        shares = weights[j, :j] * lengths[:j]
        others = [names[i] for i in np.flatnonzero(shares > 1e-4 * shares.max()).tolist()]
        raise DataError(
            f"collinear columns: {names[j]} is a linear function of {listed(others)}{where}; "
            f"leave one of them out{_how([names[j]], predictors)}"
        )


def _how(names: Sequence[str], predictors: int) -> str:
    """A model's columns are all named by the caller, who has only to name fewer."""
    return "" if predictors else f", as with {to_paste('exclude', names)}"
