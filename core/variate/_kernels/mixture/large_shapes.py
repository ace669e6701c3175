"""The near tail ratio of two large shapes, by Temme's (1987) uniform expansion.

Let u be the standardised beta variate, and s its signed root deviance. The tail beyond s = z is
then the integral of exp(-s²/2) s/u over s > z, and u u' = s (1 + skew u - u²/(p + b)). That gives
the series g of u/s, term by term. Its reciprocal f is integrated against the normal's moments.
"""

from typing import Final

from variate._kernels.layout import CHUNK, Chunk, struct
from variate._kernels.libm import sqrt
from variate._kernels.special.gamma import small_x_minus_log1p
from variate._kernels.special.normal import fitted_mills_ratio

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

# Near the mean, the continued fraction's length grows with the shapes. The expansion takes over
# when both are above this, within three standard deviations.
LARGE_SHAPE: Final = 1000.0
# Each term is then under z/√(4π LARGE_SHAPE) = 0.03 of the last, so these leave out 5e-19.
EXPANSION_TERMS: Final = 12


@struct
class LargeShapes(Chunk):
    row: list[int]
    p: list[float]
    b: list[float]
    gap: list[float]  # The shortfall.
    ratio: list[float]  # Found: the near tail over d(p).


@struct
class Expansions(Chunk):
    z: list[float]
    skew: list[float]
    inverse_sum: list[float]
    square: list[float]  # The last two coefficients of g².
    old_square: list[float]
    moment: list[float]  # The last two integrals of s^n exp((z² - s²)/2) over s > z.
    old_moment: list[float]
    power: list[float]  # z^n
    leading: list[float]
    rest: list[float]


def expand_large_shapes(rows: LargeShapes, count: int) -> None:
    if not cython.compiled:
        g, f = ([[0.0] * CHUNK for _ in range(EXPANSION_TERMS)] for _ in range(2))
    state = Expansions()
    for k in range(count):
        p, b, gap = rows.p[k], rows.b[k], rows.gap[k]
        share = b / (p + b)
        spread = sqrt(p * share)
        z = sqrt(2 * (p * small_x_minus_log1p(-gap / p) + b * small_x_minus_log1p(gap / b)))
        state.skew[k] = (2 * share - 1 if gap < 0 else 1 - 2 * share) / spread
        state.z[k], state.inverse_sum[k], rows.ratio[k] = z, 1 / (p + b), p / spread
        state.leading[k] = state.old_moment[k] = fitted_mills_ratio(z)
        g[0][k] = state.square[k] = state.moment[k] = state.power[k] = 1.0
        state.old_square[k] = state.rest[k] = 0.0
    for n in range(1, EXPANSION_TERMS):
        for k in range(count):
            square = state.skew[k] * g[n - 1][k] - state.inverse_sum[k] * state.old_square[k]
            state.old_square[k], state.square[k] = state.square[k], square * (2.0 / (n + 2))
            g[n][k], f[n][k] = state.square[k], 0.0
        for i in range(1, n):
            for k in range(count):
                g[n][k] -= g[i][k] * g[n - i][k]
                f[n][k] -= g[i][k] * f[n - i][k]
        for k in range(count):
            g[n][k] *= 0.5
            f[n][k] -= g[n][k]
            moment = state.moment[k]
            state.rest[k] += f[n][k] * moment
            state.power[k] *= state.z[k]
            state.old_moment[k], state.moment[k] = moment, state.power[k] + n * state.old_moment[k]
    for k in range(count):
        rows.ratio[k] *= state.leading[k] + state.rest[k]
