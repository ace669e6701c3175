"""The way into the noncentral kernels, for one row or for many."""

from typing import Final

from variate._kernels.layout import CHUNK
from variate._kernels.libm import inf, isnan, nan
from variate._kernels.mixture.family import Family, LawParameters, LawPoints, add_point
from variate._kernels.mixture.noncentralities import find_noncentralities, noncentrality_outside
from variate._kernels.mixture.quantiles import (
    find_quantiles,
    needs_quantile_search,
    quantile_outside,
)
from variate._kernels.mixture.roomy_stack import call_with_room
from variate._kernels.mixture.tails import (
    density_outside,
    find_densities,
    find_probabilities,
    probability_outside,
)
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

CDF: Final = 0
SF: Final = 1
PDF: Final = 2
PPF: Final = 3
ISF: Final = 4
NCP_OF_CDF: Final = 5
NCP_OF_SF: Final = 6

LEAST_SHAPE: Final = 1e-100
GREATEST_SHAPE: Final = 1e15


def evaluate(
    family: Family, verb: int, x: float, first: float, second: float, last: float, as_log: bool
) -> float:
    """NaN for a row that is invalid or fails. `last` is the ncp, or a probability to find it by."""
    points = LawPoints()
    points.count = 0
    value = _answer_or_add(family, verb, points, 0, x, LawParameters(first, second, last), as_log)
    if points.count == 0:
        return value
    _answer_points(family, verb, points, as_log)
    return points.value[0]


def evaluate_if_numbers(
    family: Family, verb: int, x: object, first: object, second: object, last: object, as_log: bool
) -> float:
    """The same, and NaN unless all four are plain numbers. Python would take long to tell."""
    if (
        isinstance(x, (float, int))
        and isinstance(first, (float, int))
        and isinstance(second, (float, int))
        and isinstance(last, (float, int))
    ):
        try:
            return evaluate(
                family, verb, float(x), float(first), float(second), float(last), as_log
            )
        except OverflowError:  # A whole number beyond the doubles.
            pass
    return nan


def evaluate_all(
    family: Family,
    verb: int,
    x: Array,
    first: Array,
    second: Array,
    last: Array,
    as_log: bool,
    out: Array,
) -> None:
    """The same for columns of one length, which may be any buffers of doubles."""
    count = len(out)
    points = LawPoints()
    with cython.nogil:
        for chunk in range((count + CHUNK - 1) // CHUNK):
            points.count = 0
            for i in range(chunk * CHUNK, min((chunk + 1) * CHUNK, count)):
                # Uncompiled, NumPy's own scalars would be slow, and would warn on overflow.
                law = LawParameters(float(first[i]), float(second[i]), float(last[i]))
                out[i] = _answer_or_add(family, verb, points, i, float(x[i]), law, as_log)
            _answer_points(family, verb, points, as_log)
            for k in range(points.count):
                out[points.row[k]] = points.value[k]


def _answer_or_add(
    family: Family,
    verb: int,
    points: LawPoints,
    row: int,
    x: float,
    law: LawParameters,
    as_log: bool,
) -> float:
    """The answer to a row that needs no sum. Any other is added to the points."""
    if not _is_valid_row(family, verb, law):
        return nan
    if verb in (PPF, ISF):
        if not needs_quantile_search(family, x, law, verb == ISF, as_log):
            return quantile_outside(family, x, law, verb == ISF, as_log)
    elif not family.lowest < x < family.highest:
        return nan if isnan(x) else _answer_outside(family, verb, x, law, as_log)
    add_point(points, row, x, law, False)
    return nan


def _answer_outside(family: Family, verb: int, x: float, law: LawParameters, as_log: bool) -> float:
    if verb == PDF:
        return density_outside(family, x, law, as_log)
    if verb in (CDF, SF):
        return probability_outside(family, x, law, verb == SF, as_log)
    return noncentrality_outside(family, x, law.first, law.ncp, verb == NCP_OF_SF)


def _is_valid_row(family: Family, verb: int, law: LawParameters) -> bool:
    if verb in (NCP_OF_CDF, NCP_OF_SF):
        if not 0 < law.ncp < 1:
            return False
    elif not family.least_ncp <= law.ncp <= family.greatest_ncp:
        return False
    if LEAST_SHAPE <= law.first <= GREATEST_SHAPE and LEAST_SHAPE <= law.second <= GREATEST_SHAPE:
        return True
    if family.allows_infinite_df and law.second == inf:
        # The one shape of t, which alone has no lowest value, is given twice.
        return family.lowest == -inf or LEAST_SHAPE <= law.first <= GREATEST_SHAPE
    return family.allows_zero_df and law.first == 0


def _answer_points(family: Family, verb: int, points: LawPoints, as_log: bool) -> None:
    if not call_with_room(_apply_verb, family, verb, points, as_log):
        for k in range(points.count):
            points.value[k] = nan


def _apply_verb(family: Family, verb: int, points: LawPoints, as_log: bool) -> None:
    if verb in (CDF, SF):
        find_probabilities(family, points, verb == SF, as_log)
    elif verb == PDF:
        find_densities(family, points, as_log)
    elif verb in (PPF, ISF):
        find_quantiles(family, points, verb == ISF, as_log)
    else:
        find_noncentralities(family, points, verb == NCP_OF_SF)
