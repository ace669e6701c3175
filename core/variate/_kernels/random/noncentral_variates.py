"""Draws from the noncentral laws, exact and at a cost that does not grow with the ncp.

Each law is made from a noncentral chi-square on top and a central one below. In each `draw_`
function, `out[i]` takes its parameters from `rows[i % len(rows)]`, with the ncp last.
"""

from typing import Final

from variate._kernels.libm import exp, fabs, inf, log, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.random.bulk import A_NORMAL, A_ZERO, follow_recipe, write_recipe
from variate._kernels.random.variates import Bits, chi_square, log_chi_square, normal, uniform
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

DRAW_NCX2: Final = 0
DRAW_NCBETA: Final = 1
DRAW_NCF: Final = 2
DRAW_NCT: Final = 3
DRAWS_PER_RUN: Final = 256


def draw_ncx2(bits: Bits, rows: Array, out: Array) -> None:
    _draw_scalars(DRAW_NCX2, bits, rows, out)


def draw_ncbeta(bits: Bits, rows: Array, out: Array) -> None:
    _draw_scalars(DRAW_NCBETA, bits, rows, out)


def draw_ncf(bits: Bits, rows: Array, out: Array) -> None:
    _draw_scalars(DRAW_NCF, bits, rows, out)


def draw_nct(bits: Bits, rows: Array, out: Array) -> None:
    _draw_scalars(DRAW_NCT, bits, rows, out)


def shifted_chi_square(bits: Bits, df: float, ncp: float) -> float:
    """A noncentral chi-square with df >= 1: one shifted normal carries the whole ncp."""
    z = normal(bits) + sqrt(ncp)
    return z * z + chi_square(bits, df - 1) if df > 1 else z * z


def log_noncentral_chi_square(bits: Bits, df: float, ncp: float) -> float:
    """The log of a noncentral chi-square with any df from 0 up.

    The mixture's Poisson count is that of a unit process up to time ncp/2. Its first arrival, if
    there is one, adds two degrees of freedom and leaves the rest of the time as the ncp.
    """
    left = ncp + 2 * log(uniform(bits))
    if left > 0:
        return log(shifted_chi_square(bits, df + 2, left))
    return log_chi_square(bits, df) if df > 0 else -inf


def _degrees_of(law: int, rows: Array, row: int) -> tuple[float, float]:
    """The df on top and below. A chi-square over its df is 1 at an infinite df, so is not drawn."""
    if law == DRAW_NCX2:
        return rows[row, 0], inf
    if law == DRAW_NCT:
        return 1.0, rows[row, 0]
    if law == DRAW_NCBETA:
        return 2 * rows[row, 0], 2 * rows[row, 1]
    return rows[row, 0], rows[row, 1]


def _draw_scalars(law: int, bits: Bits, rows: Array, out: Array) -> None:
    """Draws come in runs, which only a row with a df below 1 interrupts."""
    import numpy as np

    last = 1 if law in (DRAW_NCX2, DRAW_NCT) else 2
    require_shapes(rows.shape[1] == last + 1)
    require_shapes(rows.shape[0] > 0 or out.shape[0] == 0)
    longest = min(DRAWS_PER_RUN, out.shape[0])
    room = np.empty(16 * longest)  # In one piece, because a single draw feels each allocation.
    recipe, variates, shifts = room[7 * longest :], room[longest : 7 * longest], room[:longest]
    done = 0
    with cython.nogil:
        while done < out.shape[0]:
            row = done % rows.shape[0]
            df1, df2 = _degrees_of(law, rows, row)
            if min(df1, df2) < 1:
                out[done] = _draw_by_logs(law, bits, df1, df2, rows[row, last])
                done += 1
            else:
                most = min(longest, out.shape[0] - done)
                count, period = _plan_run(law, rows, row, most, recipe, shifts)
                follow_recipe(bits, recipe, period * (last + 1), variates, count * (last + 1))
                _undo_logs(recipe, period * (last + 1), variates, count * (last + 1))
                _combine_run(law, rows, row, shifts, variates, out, done, count)
                done += count


def _plan_run(
    law: int, rows: Array, row: int, most: int, recipe: Array, shifts: Array
) -> tuple[int, int]:
    """Write the recipe and the normals' means. Returns how many draws, and how many differ."""
    last, place = rows.shape[1] - 1, 0
    period = min(most, rows.shape[0])
    for draw in range(period):
        df1, df2 = _degrees_of(law, rows, row)
        if min(df1, df2) < 1:
            return draw, draw
        shifts[draw] = rows[row, last] if law == DRAW_NCT else sqrt(rows[row, last])
        write_recipe(recipe, place, A_NORMAL)
        if law != DRAW_NCT:
            write_recipe(recipe, place + 1, df1 - 1)
        if law != DRAW_NCX2:
            write_recipe(recipe, place + last, df2 if df2 < inf else A_ZERO)
        place, row = place + last + 1, row + 1 if row + 1 < rows.shape[0] else 0
    for draw in range(period, most):
        shifts[draw] = shifts[draw - period] if period > 1 else shifts[0]
    return most, period


def _undo_logs(recipe: Array, length: int, variates: Array, count: int) -> None:
    for place in range(length):
        if 0 < recipe[3 * place] < 2:
            at = place
            while at < count:
                variates[at] = exp(variates[at])
                at += length


def _combine_run(
    law: int,
    rows: Array,
    row: int,
    shifts: Array,
    variates: Array,
    out: Array,
    start: int,
    count: int,
) -> None:
    if law == DRAW_NCX2:
        for i in range(count):
            z = variates[2 * i] + shifts[i]
            out[start + i] = z * z + variates[2 * i + 1]
    elif law == DRAW_NCBETA:
        for i in range(count):
            z = variates[3 * i] + shifts[i]
            top = z * z + variates[3 * i + 1]
            out[start + i] = top / (top + variates[3 * i + 2])
    elif law == DRAW_NCF:
        for i in range(count):
            z = variates[3 * i] + shifts[i]
            top = z * z + variates[3 * i + 1]
            out[start + i] = _f_ratio(top, variates[3 * i + 2], rows[row, 0], rows[row, 1])
            row = row + 1 if row + 1 < rows.shape[0] else 0
    else:
        for i in range(count):
            z, df = variates[2 * i] + shifts[i], rows[row, 0]
            out[start + i] = z * sqrt(df) / sqrt(variates[2 * i + 1]) if df < inf else z
            row = row + 1 if row + 1 < rows.shape[0] else 0


def _f_ratio(top: float, bottom: float, df1: float, df2: float) -> float:
    if df2 == inf:
        return top / df1
    return top * (df2 / df1) / bottom if bottom > 0 else inf


def _draw_by_logs(law: int, bits: Bits, df1: float, df2: float, ncp: float) -> float:
    """With a df below 1 both chi-squares may underflow, although their ratio does not."""
    if law == DRAW_NCT:
        top = (normal(bits) + ncp) * sqrt(df2)
        return top * exp(-0.5 * log_chi_square(bits, df2))
    log_ratio = log_noncentral_chi_square(bits, df1, ncp)
    if df2 == inf:
        return exp(log_ratio) / (df1 if law == DRAW_NCF else 1.0)
    log_ratio -= log_chi_square(bits, df2)
    smaller = exp(-fabs(log_ratio))
    top, bottom = (1.0, smaller) if log_ratio > 0 else (smaller, 1.0)
    return _f_ratio(top, bottom, df1, df2) if law == DRAW_NCF else top / (top + bottom)
