"""The leading rows of a Bartlett factor, for a diagonal noncentrality.

The noncentral Wishart is a composition of steps that each add noise to one variable (Ahdida and
Alfonsi 2013): normals to its row of the factor, and a noncentral chi-square on the diagonal. That
is exact for any real df above the number of rows less one, where a sum of outer products is not.

Several draws are made side by side, because each rotation has to wait for the one before. `upper`
holds their factors, transposed so that rotations run along rows: entry [j, i] of a draw is at
`[j, i * lanes + lane]`. Rows have some padding, into which a rotation may run on harmlessly.
"""

from typing import Final

from variate._kernels.libm import exp, fabs, log, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.random.bulk import normals_into
from variate._kernels.random.noncentral_variates import log_noncentral_chi_square
from variate._kernels.random.variates import Bits, chi_square
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

ROTATION_LANES: Final = 8


def noncentral_rows(
    bits: Bits, df: float, fixed: int, means: Array, out: Array, log_determinants: Array
) -> None:
    """Fill the leading triangle of each matrix, or each log det A A'. The other array is empty.

    The noncentrality is diag(means)². The first `fixed` variables have no noise.
    """
    import numpy as np

    size, count = means.shape[0], out.shape[0] + log_determinants.shape[0]
    require_shapes(0 <= fixed <= size <= min(out.shape[1], out.shape[2]))
    require_shapes(out.shape[0] == 0 or log_determinants.shape[0] == 0)
    pivot_df = df - (size - 1)
    # Below df = 1, how many words a pivot takes depends on the rotations before it.
    lanes = ROTATION_LANES if pivot_df >= 1 else 1
    while lanes > max(count, 1):
        lanes //= 2
    upper = np.zeros((size, size * lanes + ROTATION_LANES))
    extra = np.zeros(upper.shape[1])
    noise = np.zeros(lanes * _noise_before(size, fixed))
    for i in range(fixed):
        upper[i, i * lanes : (i + 1) * lanes] = means[i]
    first = 0
    with cython.nogil:
        while first < count:
            used = min(lanes, count - first)
            if pivot_df >= 1:
                _build_side_by_side(bits, pivot_df, fixed, means, noise, upper, extra, lanes)
            else:
                log_square = _build_by_logs(bits, pivot_df, fixed, means, noise, upper, extra)
            if out.shape[0]:
                for i in range(size):
                    for j in range(i + 1):
                        for lane in range(used):
                            out[first + lane, i, j] = upper[j, i * lanes + lane]
            else:
                for lane in range(used):
                    if pivot_df >= 1:
                        log_square = log(extra[(size - 1) * lanes + lane]) if size > fixed else 0.0
                    for i in range(size - 1):  # Only the last pivot can have underflowed.
                        log_square += 2 * log(upper[i, i * lanes + lane])
                    log_determinants[first + lane] = log_square
            first += lanes


def _noise_before(last: int, fixed: int) -> int:
    """Variable k takes 2k - fixed normals, and two more variates for its pivot."""
    return (last - fixed) * (last + 1)


def _build_side_by_side(
    bits: Bits,
    df: float,
    fixed: int,
    means: Array,
    noise: Array,
    upper: Array,
    extra: Array,
    lanes: int,
) -> None:
    """Fill `upper`, and leave the square of each last pivot at the end of `extra`."""
    size = means.shape[0]
    each = _noise_before(size, fixed)
    for lane in range(lanes):
        for last in range(fixed, size):
            end = lane * each + _noise_before(last + 1, fixed)
            normals_into(bits, noise, lane * each + _noise_before(last, fixed), end - 1)
            noise[end - 1] = chi_square(bits, df - 1) if df > 1 else 0.0
    for last in range(fixed, size):
        _add_variable(fixed, last, means[last], noise, upper, extra, lanes)
        for lane in range(lanes):
            at, end = last * lanes + lane, lane * each + _noise_before(last + 1, fixed)
            shifted = noise[end - 2] + fabs(extra[at])
            extra[at] = shifted * shifted + noise[end - 1]
            upper[last, at] = sqrt(extra[at])


def _build_by_logs(
    bits: Bits, df: float, fixed: int, means: Array, noise: Array, upper: Array, extra: Array
) -> float:
    """Fill `upper` with one draw, and return the log of its last squared pivot."""
    log_square = 0.0
    for last in range(fixed, means.shape[0]):
        normals_into(bits, noise, _noise_before(last, fixed), _noise_before(last + 1, fixed) - 2)
        _add_variable(fixed, last, means[last], noise, upper, extra, 1)
        log_square = log_noncentral_chi_square(bits, df, extra[last] * extra[last])
        upper[last, last] = exp(0.5 * log_square)
    return log_square


def _add_variable(
    fixed: int, last: int, mean: float, noise: Array, upper: Array, extra: Array, lanes: int
) -> None:
    """Fill column `last` down to its pivot, whose ncp is then the square of `extra`'s last item.

    The noise that earlier variables put in this one's column comes only now, and is rotated away.
    """
    each, start = _noise_before(upper.shape[0], fixed), _noise_before(last, fixed)
    for lane in range(lanes):
        for j in range(fixed, last):
            extra[j * lanes + lane] = noise[lane * each + start + j - fixed]
        extra[last * lanes + lane] = mean
    for j in range(last):
        for lane in range(lanes):
            upper[j, last * lanes + lane] = 0.0
        if j >= fixed:
            _rotate_into_row(j, last, upper, extra, lanes)
        for lane in range(lanes):
            upper[j, last * lanes + lane] += noise[lane * each + start + last - fixed + j]


def _rotate_into_row(j: int, last: int, upper: Array, extra: Array, lanes: int) -> None:
    """Make item j of `extra` zero, by a Givens rotation with row j."""
    cosines, sines, lengths = [0.0] * 8, [0.0] * 8, [0.0] * 8
    for slot in range(ROTATION_LANES):  # With fewer lanes than slots, the lanes repeat.
        at = j * lanes + (slot & (lanes - 1))
        cosines[slot], sines[slot] = upper[j, at], extra[at]
    for slot in range(ROTATION_LANES):
        lengths[slot] = sqrt(cosines[slot] * cosines[slot] + sines[slot] * sines[slot])
        cosines[slot] /= lengths[slot]
        sines[slot] /= lengths[slot]
    for lane in range(lanes):
        upper[j, j * lanes + lane] = lengths[lane]
    row, other = [0.0] * 8, [0.0] * 8
    for at in range((j + 1) * lanes, (last + 1) * lanes, 8):
        for slot in range(ROTATION_LANES):
            row[slot], other[slot] = upper[j, at + slot], extra[at + slot]
        for slot in range(ROTATION_LANES):
            upper[j, at + slot] = cosines[slot] * row[slot] + sines[slot] * other[slot]
        for slot in range(ROTATION_LANES):
            extra[at + slot] = cosines[slot] * other[slot] - sines[slot] * row[slot]
