"""Draws from the noncentral laws, exact and at a cost that does not grow with the ncp.

Each law is made from a noncentral chi-square on top and a central one below. In each `draw_`
function, `out[i]` takes its parameters from `rows[i % len(rows)]`, with the ncp last.

A chunk's random parts are drawn first. Its logarithms come after, when no unpredictable branch
stands between them, so that the processor has several under way at once.
"""

from typing import Final

from variate._kernels.layout import CHUNK
from variate._kernels.libm import exp, fabs, inf, log, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.random.noncentral_parts import DrawParts, draw_parts, plan_draw
from variate._kernels.random.variates import (
    Bits,
    chi_square,
    log_chi_square,
    normal,
    uniform,
)
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

DRAW_NCX2: Final = 0
DRAW_NCBETA: Final = 1
DRAW_NCF: Final = 2
DRAW_NCT: Final = 3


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
    period, last = rows.shape[0], 1 if law in (DRAW_NCX2, DRAW_NCT) else 2
    require_shapes(rows.shape[1] == last + 1)
    require_shapes(period > 0 or out.shape[0] == 0)
    parts = DrawParts()
    # Chunks that hold whole rounds of the rows all have the same plan.
    size = CHUNK - CHUNK % period if 0 < period <= CHUNK else CHUNK
    start = 0
    with cython.nogil:
        while start < out.shape[0]:
            count = min(size, out.shape[0] - start)
            if start == 0 or period > CHUNK:
                _plan_chunk(law, parts, rows, start % period, count)
            draw_parts(bits, parts, count)
            if parts.has_top_boosts:
                _undo_boosts(parts.top, parts.top_df, parts.top_uniform, parts.by_logs, count)
            if parts.has_bottom_boosts:
                _undo_boosts(parts.bottom, parts.df2, parts.bottom_uniform, parts.by_logs, count)
            if parts.has_plain_rows:
                _combine_plainly(law, parts, out, start, count)
            if parts.has_rows_by_logs:
                _add_arrivals(parts)
                _combine_by_logs(law, parts, out, start, count)
            start += count


def _plan_chunk(law: int, parts: DrawParts, rows: Array, row: int, count: int) -> None:
    parts.has_top_boosts = parts.has_bottom_boosts = False
    parts.has_plain_rows = parts.has_rows_by_logs = False
    for i in range(count):
        df1, df2 = _degrees_of(law, rows, row)
        ncp = float(rows[row, rows.shape[1] - 1])
        plan_draw(parts, i, float(df1), float(df2), ncp, law == DRAW_NCT)
        row = row + 1 if row + 1 < rows.shape[0] else 0


def _undo_boosts(
    values: list[float], dfs: list[float], uniforms: list[float], by_logs: list[bool], count: int
) -> None:
    """Below 2 df, a chi-square was drawn with 2 more. It stays a logarithm in a row by logs."""
    for i in range(count):
        if 0 < dfs[i] < 2:
            values[i], uniforms[i] = log(values[i]), log(uniforms[i])
    for i in range(count):  # The rest of `log_unboosted`, in lanes.
        values[i] += 2 * uniforms[i] / dfs[i] if 0 < dfs[i] < 2 else 0.0
    for i in range(count):
        if not by_logs[i] and 0 < dfs[i] < 2:
            values[i] = exp(values[i])


def _combine_plainly(law: int, parts: DrawParts, out: Array, start: int, count: int) -> None:
    if law == DRAW_NCX2:
        for i in range(count):
            out[start + i] = _plain_top(parts, i)
    elif law == DRAW_NCBETA:
        for i in range(count):
            top = _plain_top(parts, i)
            out[start + i] = top / (top + parts.bottom[i])
    elif law == DRAW_NCF:
        for i in range(count):
            top = _plain_top(parts, i)
            out[start + i] = _f_ratio(top, parts.bottom[i], parts.df1[i], parts.df2[i])
    else:
        for i in range(count):
            z, df = parts.z[i] + parts.shift[i], parts.df2[i]
            out[start + i] = z * sqrt(df) / sqrt(parts.bottom[i]) if df < inf else z


def _plain_top(parts: DrawParts, i: int) -> float:
    z = parts.z[i] + parts.shift[i]
    return z * z + parts.top[i]


def _f_ratio(top: float, bottom: float, df1: float, df2: float) -> float:
    if df2 == inf:
        return top / df1
    return top * (df2 / df1) / bottom if bottom > 0 else inf


def _add_arrivals(parts: DrawParts) -> None:
    """Finish `log_noncentral_chi_square` in the rows whose Poisson count is not 0."""
    for k in range(parts.arrival_count):
        i = parts.arrivals[k]
        parts.z[i] += sqrt(parts.ncp[i] + 2 * log(parts.arrival_uniform[i]))
        if parts.top_df[i] < 2:
            parts.top[i] = exp(parts.top[i])
    for k in range(parts.arrival_count):
        i = parts.arrivals[k]
        parts.top[i], parts.top_df[i] = log(parts.z[i] * parts.z[i] + parts.top[i]), 1.0


def _combine_by_logs(law: int, parts: DrawParts, out: Array, start: int, count: int) -> None:
    """With a df below 1 both chi-squares may underflow, although their ratio does not."""
    for i in range(count):
        if not parts.by_logs[i]:
            continue
        df1, df2 = parts.df1[i], parts.df2[i]
        log_bottom = _as_log(parts.bottom[i], df2) if df2 < inf else 0.0
        if law == DRAW_NCT:
            out[start + i] = (parts.z[i] + parts.shift[i]) * sqrt(df2) * exp(-0.5 * log_bottom)
            continue
        log_ratio = _as_log(parts.top[i], parts.top_df[i]) - log_bottom
        if df2 == inf:
            out[start + i] = exp(log_ratio) / (df1 if law == DRAW_NCF else 1.0)
            continue
        smaller = exp(-fabs(log_ratio))
        top = 1.0 if log_ratio > 0 else smaller
        bottom = smaller if log_ratio > 0 else 1.0
        out[start + i] = (
            _f_ratio(top, bottom, df1, df2) if law == DRAW_NCF else top / (top + bottom)
        )


def _as_log(value: float, df: float) -> float:
    """Of a chi-square in a row by logs, which below 2 df is a logarithm already."""
    return value if 0 < df < 2 else log(value)
