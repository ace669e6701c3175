"""The integrals of a tail and a density, along a hyperbola through the saddle point c.

On the path s = c + scale (i sinh t + lean (cosh t - 1)), the trapezoidal rule in t converges
geometrically (Weideman and Trefethen 2007). The integrand at -t is the conjugate of that at t, so
only t > 0 is summed.

Leaning turns the oscillation of exp(-sy) into decay. But a term of Y that is nearly constant acts
as a shift of y, so the side that decays can change along the path, and on the wrong side the
integrand grows and spins. So every node is watched, and a path that misbehaves is given up.
"""

from typing import Final, NamedTuple

from variate._kernels.inversion.complex_numbers import (
    HALF_TURN,
    Complex,
    complex_exp,
    complex_inverse,
    complex_product,
)
from variate._kernels.inversion.cumulants import Cumulants, PathNodes
from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import copysign, fabs, log, nan
from variate._kernels.special.elementary import times_exp

FIRST_LEAN: Final = 0.5  # Under 1, so that a Gaussian factor decays too.
FIRST_STEP: Final = 0.0625  # At that lean, the rule's error for exp(-sy) is 1e-20.
MOST_HALVINGS: Final = 8  # Of the step. From the second on, the lean is halved with it.
LONGEST_PATH: Final = 343.0  # The square of cosh t overflows at 355.
NODES_AT_ONCE: Final = 24

NEGLIGIBLE_NODE: Final = 1e-16  # The path ends at a node that is this share of the sum.
# As shares of the sum of the nodes' sizes:
VISIBLE_NODE: Final = 1e-16  # A larger node must be resolved by the step.
HALVES_AGREE: Final = 1e-8  # The sums over alternate nodes, whose errors the whole sum squares.
LEAST_RESULT: Final = 2e-5  # Below this, too much has cancelled. A df of 0.001 leaves 1e-4.

# At a whole turn between nodes, the rule takes a spinning integrand for a still one, and so does
# the rule with twice the step. Their agreement then proves nothing.
MOST_PHASE_STEP: Final = 5.5
MOST_RISE: Final = 3.0  # Of the integrand's logarithm, above its value at the saddle point.


@struct
class ContourPath(NamedTuple):
    c: float
    scale: float  # At most the distance from c to 0, and to any singularity of K.
    lean: float
    step: float


@struct
class PathIntegrals(NamedTuple):
    """Each over exp E(c). Both are 0 for a path that was given up, and NaN if none can succeed."""

    tail: float
    density: float


@struct
class PathTerms(Chunk):
    """The integrands in t, of the tail and of the density over `scale`, and their sizes."""

    growth: list[float]  # exp t at the first nodes, from which that of later ones follows.
    along: list[float]  # sinh t
    across: list[float]  # cosh t
    tail: list[float]
    tail_size: list[float]
    density: list[float]
    density_size: list[float]


def integrate_contour(law: Cumulants, c: float, scale: float, noise: float) -> PathIntegrals:
    """By the first path that passes. `noise` is the relative error that rounding alone makes."""
    # With no exp(-sy), the path of steepest descent bends towards the nearer singularity.
    side = law.y if law.y != 0 else (c - law.low) - (law.high - c)
    lean, step = copysign(FIRST_LEAN, side), FIRST_STEP
    for halvings in range(MOST_HALVINGS):
        found = _integrate_path(law, ContourPath(c, scale, lean, step), noise)
        if found.tail == 0:
            found = _integrate_path(law, ContourPath(c, scale, -lean, step), noise)
        if found.tail != 0:
            return found
        step *= 0.5
        if halvings > 0:
            lean *= 0.5
    return PathIntegrals(nan, nan)


def _integrate_path(law: Cumulants, path: ContourPath, noise: float) -> PathIntegrals:
    nodes = PathNodes()
    terms = PathTerms()
    # The node at t = 0 has half its weight. The `swing` is the sum with alternating signs.
    tail = tail_swing = tail_sizes = 0.5 * path.scale / fabs(path.c)
    density = density_swing = density_sizes = 0.5
    phase = start = 0.0
    for i in range(NODES_AT_ONCE):
        terms.growth[i] = times_exp(1.0, (i + 1) * path.step, 0.0)
    deepest_level = _deepest_level(law, path)
    while start < LONGEST_PATH:
        _lay_path(nodes, terms, path, start)
        law.rise(nodes)
        _find_terms(nodes, terms, path, law.weight_rate)
        for i in range(NODES_AT_ONCE):
            tail_size, density_size = terms.tail_size[i], terms.density_size[i]
            tail, density = tail + terms.tail[i], density + terms.density[i]
            tail_swing, density_swing = terms.tail[i] - tail_swing, terms.density[i] - density_swing
            tail_sizes, density_sizes = tail_sizes + tail_size, density_sizes + density_size
            if not nodes.rise_real[i] < MOST_RISE:
                return PathIntegrals(0.0, 0.0)
            if tail_size > VISIBLE_NODE * tail_sizes or density_size > VISIBLE_NODE * density_sizes:
                if not fabs(nodes.rise_imag[i] - phase) < MOST_PHASE_STEP:
                    return PathIntegrals(0.0, 0.0)
            elif (
                _is_negligible(tail_size, tail, tail_sizes)
                and _is_negligible(density_size, density, density_sizes)
                and (nodes.imag[i] > law.reach or nodes.rise_real[i] < deepest_level)
            ):
                # The rest could run straight up from here, where the integrand does not grow.
                if not (
                    _is_sound(tail, tail_swing, tail_sizes, noise)
                    and _is_sound(density, density_swing, density_sizes, noise)
                ):
                    return PathIntegrals(0.0, 0.0)
                weight = path.step / HALF_TURN
                return PathIntegrals(weight * tail, weight * density * path.scale)
            phase = nodes.rise_imag[i]
        start += NODES_AT_ONCE * path.step
    return PathIntegrals(nan, nan)


def _deepest_level(law: Cumulants, path: ContourPath) -> float:
    """The rise below which a level stretch out to the law's `reach` would add nothing.

    On its way to that level, the rise can overshoot it by 6%.
    """
    if law.reach < path.scale:
        return 0.0
    return 1.1 * (log(NEGLIGIBLE_NODE * LEAST_RESULT) - (log(law.reach) - log(path.scale)))


def _is_negligible(size: float, total: float, sizes: float) -> bool:
    return size < NEGLIGIBLE_NODE * max(total, LEAST_RESULT * sizes)


def _is_sound(total: float, swing: float, sizes: float, noise: float) -> bool:
    return total > LEAST_RESULT * sizes and fabs(swing) < (HALVES_AGREE + noise) * sizes


def _lay_path(nodes: PathNodes, terms: PathTerms, path: ContourPath, start: float) -> None:
    """The nodes that follow t = `start`."""
    nodes.count = NODES_AT_ONCE
    before = times_exp(0.5, start, 0.0)
    for i in range(NODES_AT_ONCE):
        half_growth = before * terms.growth[i]
        half_fall = 0.25 / half_growth
        along, across = half_growth - half_fall, half_growth + half_fall
        terms.along[i], terms.across[i] = along, across
        nodes.real[i], nodes.imag[i] = path.scale * (path.lean * (across - 1)), path.scale * along


def _find_terms(nodes: PathNodes, terms: PathTerms, path: ContourPath, weight_rate: float) -> None:
    inverse = 1 / path.scale
    side = copysign(1.0, path.c)
    for i in range(NODES_AT_ONCE):
        u = Complex(nodes.real[i], nodes.imag[i])
        direction = Complex(path.lean * terms.along[i], terms.across[i])
        value = complex_exp(Complex(nodes.rise_real[i], nodes.rise_imag[i]))
        common = complex_product(value, direction)
        place = Complex((path.c + u.real) * inverse, u.imag * inverse)
        tail = complex_product(common, complex_inverse(place))
        weight = complex_inverse(Complex(1 + weight_rate * u.real, weight_rate * u.imag))
        density = complex_product(common, weight)
        terms.tail[i], terms.tail_size[i] = side * tail.imag, fabs(tail.real) + fabs(tail.imag)
        terms.density[i] = density.imag
        terms.density_size[i] = fabs(density.real) + fabs(density.imag)
