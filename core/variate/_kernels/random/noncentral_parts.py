"""The normals, uniforms and chi-squares that a chunk of noncentral draws is made of.

They are the variates of variates.py, from the same words. But the generator's state stays in
registers, and no logarithm is taken unless a decision is too close for simple bounds.
"""

from typing import Final, NamedTuple

from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import exp, inf, log, log1p, sqrt
from variate._kernels.random.variates import (
    Bits,
    cube_constants,
    cubed,
    in_core,
    next_word,
    normal_outside_core,
    sfc64_step,
    surely_accepted,
    uniform_from,
    ziggurat_point,
)

CLEAR_MARGIN: Final = 1e-9  # A bound decides only if it holds by this share, far above rounding.


@struct
class CubePlan(NamedTuple):
    """A chi-square's df, and the `cube_constants` with which it is drawn."""

    df: float
    d: float
    spread: float


@struct
class DrawParts(Chunk):
    """Each row's plan, and then its variates."""

    df1: list[float]
    df2: list[float]
    ncp: list[float]
    shift: list[float]  # The mean of the normal.
    by_logs: list[bool]  # Whether a df is below 1.
    no_arrival: list[float]  # The chance that the Poisson count is 0, or -1 if none is drawn.
    beside_normal: list[CubePlan]  # The chi-square on top, where there is a normal,
    alone: list[CubePlan]  # and where there is none.
    below: list[CubePlan]
    has_top_boosts: bool  # Whether any chi-square on top may have under 2 df.
    has_bottom_boosts: bool
    has_plain_rows: bool
    has_rows_by_logs: bool

    z: list[float]
    top: list[float]
    top_df: list[float]
    top_uniform: list[float]
    bottom: list[float]
    bottom_uniform: list[float]
    arrival_uniform: list[float]
    arrivals: list[int]  # The rows whose Poisson count is not 0.
    arrival_count: int


@struct
class HeldState(Chunk):
    """A copy of SFC64's four words, which the compiler can keep in registers."""

    is_held: bool
    a: int
    b: int
    c: int
    counter: int


def plan_draw(parts: DrawParts, i: int, df1: float, df2: float, ncp: float, is_t: bool) -> None:
    by_logs = min(df1, df2) < 1
    counts_arrivals = by_logs and not is_t
    rest = (df1 + 2) - 1 if counts_arrivals else df1 - 1  # The normal takes one df.
    parts.df1[i], parts.df2[i], parts.ncp[i], parts.by_logs[i] = df1, df2, ncp, by_logs
    parts.shift[i] = ncp if is_t else sqrt(ncp)
    parts.no_arrival[i] = exp(-0.5 * ncp) if counts_arrivals else -1.0
    parts.beside_normal[i] = _plan_cube(rest)
    parts.alone[i] = _plan_cube(df1 if counts_arrivals else 0.0)
    parts.below[i] = _plan_cube(df2 if df2 < inf else 0.0)
    parts.has_top_boosts = parts.has_top_boosts or counts_arrivals or 0 < rest < 2
    parts.has_bottom_boosts = parts.has_bottom_boosts or df2 < 2
    parts.has_plain_rows = parts.has_plain_rows or not by_logs
    parts.has_rows_by_logs = parts.has_rows_by_logs or by_logs


def _plan_cube(df: float) -> CubePlan:
    if df == 0:
        return CubePlan(0.0, 0.0, 0.0)
    d, spread = cube_constants(df if df >= 2 else df + 2)
    return CubePlan(df, d, spread)


def draw_parts(bits: Bits, parts: DrawParts, count: int) -> None:
    state = HeldState()
    state.is_held = bits.in_place
    _take_state(state, bits)
    arrival_count = 0
    for i in range(count):
        has_normal = True
        if parts.no_arrival[i] >= 0:
            u = parts.arrival_uniform[i] = uniform_from(_held_word(state, bits))
            has_normal = _has_arrival(u, parts.no_arrival[i], parts.ncp[i])
            parts.arrivals[arrival_count] = i
            arrival_count += has_normal
        if has_normal:
            parts.z[i] = _held_normal(state, bits)
            top = parts.beside_normal[i]
        else:
            parts.z[i], top = 0.0, parts.alone[i]
        parts.top_df[i] = top.df
        parts.top[i] = _held_chi_square(state, bits, top, parts.top_uniform, i)
        parts.bottom[i] = _held_chi_square(state, bits, parts.below[i], parts.bottom_uniform, i)
    parts.arrival_count = arrival_count
    _return_state(state, bits)


def _has_arrival(u: float, no_arrival: float, ncp: float) -> bool:
    if u > no_arrival * (1 + CLEAR_MARGIN):
        return True
    return u > no_arrival * (1 - CLEAR_MARGIN) and ncp + 2 * log(u) > 0


def _held_chi_square(
    state: HeldState, bits: Bits, plan: CubePlan, uniforms: list[float], i: int
) -> float:
    """Below 2 df it has 2 more, and `uniforms[i]` gets the uniform that takes them off again."""
    if plan.df == 0:
        return 0.0
    while True:
        t = plan.spread * _held_normal(state, bits)
        u = uniform_from(_held_word(state, bits))
        if surely_accepted(t, u, plan.d) or (t > -1 and _is_accepted(t, u, plan.d)):
            break
    if plan.df < 2:
        uniforms[i] = uniform_from(_held_word(state, bits))
    return cubed(t, plan.d)


def _is_accepted(t: float, u: float, d: float) -> bool:
    """Marsaglia and Tsang's test, u > 1 - exp(-h), where h is 3d times ∫ s³/(1 + s) from 0 to t.

    Since 1/(1 + s) is convex, its tangent and its chord bound that integral.
    """
    leading = 0.75 * d * (t * t) * (t * t)
    least, most = leading / (1 + 0.8 * t), leading * (0.2 + 0.8 / (1 + t))
    if (1 - u) * (1 + least * (1 + 0.5 * least)) > 1 + CLEAR_MARGIN:
        return False
    if u * (1 + 0.5 * most) > most + CLEAR_MARGIN:
        return True
    return log1p(-u) < 3 * (log1p(t) - t + t * t * (0.5 - t / 3)) * d


def _held_normal(state: HeldState, bits: Bits) -> float:
    layer, x = ziggurat_point(_held_word(state, bits))
    if not in_core(layer, x):
        _return_state(state, bits)
        x = normal_outside_core(bits, layer, x)
        _take_state(state, bits)
    return x


def _held_word(state: HeldState, bits: Bits) -> int:
    if not state.is_held:
        return next_word(bits)
    word, state.a, state.b, state.c = sfc64_step(state.a, state.b, state.c, state.counter)
    state.counter += 1
    return word


def _take_state(state: HeldState, bits: Bits) -> None:
    if state.is_held:
        state.a, state.b = bits.state[0], bits.state[1]
        state.c, state.counter = bits.state[2], bits.state[3]


def _return_state(state: HeldState, bits: Bits) -> None:
    if state.is_held:
        bits.state[0], bits.state[1] = state.a, state.b
        bits.state[2], bits.state[3] = state.c, state.counter
