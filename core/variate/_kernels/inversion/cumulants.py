"""What a law supplies to be inverted, and the nodes at which it is evaluated."""

from typing import Final

from variate._kernels.inversion.complex_numbers import (
    HALF_TURN,
    Complex,
    complex_log,
    complex_log1p,
    complex_product,
)
from variate._kernels.layout import Chunk, struct
from variate._kernels.libm import nan, sqrt
from variate._kernels.special.elementary import log_quotient, precise_log
from variate._kernels.special.pairs import Pair, add, multiply

ENDLESS: Final = 1e240  # Stands for an infinite end of K's interval.


@struct
class PathNodes(Chunk):
    """Complex steps u from a real point c, and the rise E(c + u) - E(c) at each."""

    count: int
    real: list[float]
    imag: list[float]
    rise_real: list[float]
    rise_imag: list[float]
    # One logarithm of a product costs less than a sum of logarithms. Counting the product's turns
    # about 0 keeps that logarithm on the sum's branch.
    product_real: list[float]
    product_imag: list[float]
    turns: list[float]


class Cumulants:
    """A variable Y with the cumulant function K, a point y, and E(s) = K(s) - sy.

    K is finite between `low` < 0 and `high` > 0, and has no singularity off the real axis. An
    instance keeps its place on that axis between calls, so each thread needs its own.
    """

    low: float
    high: float
    unit: float  # K is smooth within this distance of 0.
    y: float
    reach: float  # Out to this |u|, the integrand may level off instead of dying away.
    reverses: bool  # Whether Y falls as the law's own variable rises.
    # The density's integrand is multiplied by exp(log_weight) / (1 + weight_rate u).
    log_weight: float
    weight_rate: float

    def __init__(self) -> None:
        self.reach = self.log_weight = self.weight_rate = 0.0
        self.reverses = False

    def take(self, first: float, second: float, third: float) -> None:
        """Become the law that has these parameters, if it is one that has three."""

    def aim(self, x: float) -> None:
        """Take the point y that belongs to the law's argument x, which is inside its support."""

    def tilt(self, c: float) -> None:
        """Move to the real point c, from which the methods below measure."""

    def peak(self) -> Pair:
        """E(c). Its terms can be thousands of times their sum, so they are added as pairs."""
        return Pair(nan, nan)

    def rise(self, nodes: PathNodes) -> None:
        """Set each node's rise, on the branch that is continuous from u = 0."""

    def slope_and_spread(self, room: float) -> tuple[float, float]:
        """Roughly E'(c) and √E''(c), where K is smooth within `room` of c.

        By default they come from one complex step (Squire and Trapp 1998).
        """
        nodes = PathNodes()
        step = 1e-4 * room
        nodes.count, nodes.real[0], nodes.imag[0] = 1, 0.0, step
        self.rise(nodes)
        return nodes.rise_imag[0] / step, sqrt(max(-2 * nodes.rise_real[0], 0.0)) / step


def start_rise(nodes: PathNodes, constant: float, slope: float) -> None:
    """Set each rise to constant + slope u."""
    for i in range(nodes.count):
        nodes.rise_real[i] = constant + slope * nodes.real[i]
        nodes.rise_imag[i] = slope * nodes.imag[i]


def add_to_rise(nodes: PathNodes, i: int, factor: float, term: Complex) -> None:
    nodes.rise_real[i] += factor * term.real
    nodes.rise_imag[i] += factor * term.imag


def add_log_of_line(nodes: PathNodes, factor: float, rate: float) -> None:
    """Add factor · log(1 + rate u) to each rise."""
    for i in range(nodes.count):
        logarithm = complex_log1p(Complex(rate * nodes.real[i], rate * nodes.imag[i]))
        add_to_rise(nodes, i, factor, logarithm)


def start_products(nodes: PathNodes) -> None:
    for i in range(nodes.count):
        nodes.product_real[i], nodes.product_imag[i], nodes.turns[i] = 1.0, 0.0, 0.0


def extend_product(nodes: PathNodes, i: int, factor: Complex) -> None:
    """The factor must be well away from the negative axis."""
    before = Complex(nodes.product_real[i], nodes.product_imag[i])
    after = complex_product(before, factor)
    # A product that sinks through the real axis while it turns anticlockwise has passed the
    # negative half of it, and so has one that rises while it turns clockwise.
    sinking = (1.0 if after.imag < 0 else 0.0) - (1.0 if before.imag < 0 else 0.0)
    nodes.turns[i] += sinking if sinking * factor.imag > 0 else 0.0
    nodes.product_real[i], nodes.product_imag[i] = after.real, after.imag


def add_log_of_products(nodes: PathNodes, factor: float) -> None:
    for i in range(nodes.count):
        principal = complex_log(Complex(nodes.product_real[i], nodes.product_imag[i]))
        angle = principal.imag + (2 * HALF_TURN) * nodes.turns[i]
        add_to_rise(nodes, i, factor, Complex(principal.real, angle))


def times_log(factor: float, x: Pair) -> Pair:
    """factor · log x, for a positive x."""
    if 1e-290 < x.high < 1e290:  # This way keeps every digit near 1.
        return multiply(Pair(factor, 0.0), log_quotient(x, Pair(1.0, 0.0)))
    return multiply(Pair(factor, 0.0), add(precise_log(x.high), Pair(x.low / x.high, 0.0)))
