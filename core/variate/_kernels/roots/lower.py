"""The largest root's lower tail, however small, from sums of positive terms.

ensemble.py defines the symbols. The polynomials of the cut weight come from a quadrature rule, by
Stieltjes' procedure (Gautschi 2004, section 2.2.3). The c(k) fall off quickly, so they are found
downwards from a higher degree, as in Miller's algorithm. The time grows as the square of the size.
"""

from array import array
from typing import Final

from variate._kernels.libm import cos, exp, expm1, fabs, inf, isinf, log, log1p, nan, pow, sin, sqrt
from variate._kernels.roots.ensemble import PI, root_mass, skew_factor, squared_coupling
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython


TAPER: Final = 60  # Nodes at each end of the rule, over which its steps shrink to exp(-30).
LOG_RESCALE: Final = 184.0  # Whole, so that adding it to a node's log scale rounds nothing.


class CutWeight:
    """ρ on (0, x), as a rule in the depth d, where t = x (1 - span d) and d is in (0, 1)."""

    def __init__(self, x: float, first: float, second: float, degrees: int) -> None:
        self.x, self.first, self.second, self.degrees = x, first, second, degrees
        # Zeros lie up to twice as densely as Chebyshev's, and the rule needs half as many again.
        self.count = 2 * (3 * degrees // 2 + 30 + TAPER)
        self.depths, self.log_scales = _doubles(self.count), _doubles(self.count)
        self.scales = _doubles(self.count)
        self.now, self.before = _doubles(self.count), _doubles(self.count)
        self.couplings, self.log_ends = _doubles(degrees + 1), _doubles(degrees + 1)
        self.span = 1.0

    def _find_span(self) -> None:
        """The share of (0, x) outside which the weighted polynomials are below 1e-17.

        This is Mhaskar and Saff's condition, with margins for the decay past a turning point.
        """
        x, power = self.x, self.first - 8 * pow(self.first, 1.0 / 3) - 11
        wanted = 2 * (self.degrees + 6 * pow(self.degrees, 1.0 / 3) + 10)
        low, high = -45.0, 0.0
        while power > 0 and high - low > 1e-3:
            middle = 0.5 * (low + high)
            span = exp(middle)
            push = 0.5 * x * span
            if not isinf(self.second):
                push = self.second * -expm1(-0.5 * log1p(x * span / (1 - x)))
            if power * expm1(-0.5 * log1p(-span)) - push > wanted:
                high = middle
            else:
                low = middle
        self.span = exp(high)

    def _place_nodes(self) -> None:
        """The trapezoidal rule in an angle, whose steps shrink geometrically towards both ends."""
        even_steps = self.count - 2.0 * TAPER
        step = 0.5 * PI / even_steps
        for i in range(self.count // 2):
            place = i + 0.5 - TAPER
            angle, slope = step * place, step
            if place < 80:  # Further in, the taper is below the rounding.
                near, far = exp(0.5 * place), exp(0.5 * (place - even_steps))
                angle = 2 * step * (log1p(near) - log1p(far))
                slope = step * (near / (1 + near) - far / (1 + far))
            sine, cosine = sin(angle), cos(angle)
            log_width = log(2 * sine * cosine * slope)
            self._set_node(i, cosine * cosine, sine * sine, log_width)
            self._set_node(self.count - 1 - i, sine * sine, cosine * cosine, log_width)
        if self.span == 1:  # The nodes that would follow towards t = 0 form a geometric series.
            self.log_scales[0] -= 0.5 * log(-expm1(-self.first))

    def _set_node(self, i: int, depth: float, height: float, log_width: float) -> None:
        """A node's scale is the root of its weight, with ρ(x) taken as 1."""
        x, fall = self.x, self.span * depth
        log_share = log1p(-fall) if fall < 0.5 else log(1 - self.span + self.span * height)
        gain = x * fall if isinf(self.second) else (self.second - 1) * log1p(x * fall / (1 - x))
        self.depths[i], self.now[i] = depth, 1.0
        self.log_scales[i] = 0.5 * (log_width + (self.first - 1) * log_share + gain)

    def _rescale(self) -> None:
        """A polynomial may overflow where the weight underflows, so each node has its own scale."""
        for i in range(self.count):
            if fabs(self.now[i]) > 1e40:
                self.now[i] *= exp(-LOG_RESCALE)
                self.before[i] *= exp(-LOG_RESCALE)
                self.log_scales[i] += LOG_RESCALE
                self.scales[i] = _unless_negligible(self.log_scales[i])

    def _orthogonalise(self) -> None:
        """Find the cut weight's β(k), in units of x span, and the log of each v(k)."""
        top = -inf
        for i in range(self.count):
            top = max(top, self.log_scales[i])
        norm, moment = 0.0, 0.0
        for i in range(self.count):
            self.log_scales[i] -= top
            self.scales[i] = _unless_negligible(self.log_scales[i])
            norm += self.scales[i] * self.scales[i]
            moment += self.scales[i] * self.scales[i] * self.depths[i]
        width = 1.0 if isinf(self.second) else 1 - self.x
        self.log_ends[0] = 0.5 * log(width / (self.span * norm)) - top
        fall = 0.0  # v(k - 1) / v(k)
        for k in range(self.degrees):
            centre, coupling = moment / norm, sqrt(norm)
            norm, moment = self._raise_degree(centre, coupling)
            self.couplings[k + 1] = sqrt(norm)
            fall = sqrt(norm) / (centre - coupling * fall)
            self.log_ends[k + 1] = self.log_ends[k] - log(fall)
            if k % 8 == 7:
                self._rescale()

    def _raise_degree(self, centre: float, coupling: float) -> tuple[float, float]:
        """One step of the recurrence. Gives the new polynomial's squared norm and first moment."""
        norm, moment, inverse = 0.0, 0.0, 1 / coupling
        for i in range(self.count):
            current = inverse * self.now[i]
            raised = (centre - self.depths[i]) * current - coupling * self.before[i]
            self.now[i], self.before[i] = raised, current
            weighted = raised * self.scales[i]
            norm += weighted * weighted
            moment += weighted * weighted * self.depths[i]
        return norm, moment

    def _lower_tail(self, n: int, log_eta: float) -> tuple[float, float]:
        """The logarithms of the cdf and the density, or NaN if the degrees are too few."""
        log_coefficient, slope = self._descend(n)
        first, second = self.first, self.second
        mass = root_mass(first, second)
        log_square = 0.5 * log_eta + log_coefficient
        whole, flow = 0.5 * mass * mass, 1.0  # r(k), and γ(k) r(k + 1).
        for k in range(n):
            uncut = sqrt(squared_coupling(k + 1, first, second))
            log_square += log_eta
            log_eta += 2 * self._log_times_x(self.span * self.couplings[k + 1] / uncut)
            gamma = uncut * skew_factor(k, first, second)
            whole, flow = flow / gamma, gamma * whole
        log_cdf = 0.5 * (log_square + 0.5 * log_eta - log(whole))
        log_width = log(self.x) if isinf(second) else log(self.x) + log1p(-self.x)
        return log_cdf, log_cdf + log(0.5 * slope) - log_width

    def _descend(self, n: int) -> tuple[float, float]:
        """The log of c(n)/√η(0), and σ times the derivative of log cdf²."""
        # `later` is the sum of v(j) c(j) over j > k, and `pushed` is γ(k) c(k + 1), both over c(k).
        later, pushed, decay, log_coefficient, slope = 0.0, 0.0, 1.0, 0.0, 0.0
        for k in range(self.degrees, -1, -1):
            v = exp(self.log_ends[k])
            pivot = v * (0.5 * v + later) + pushed
            gamma = self.span * self.couplings[k] * skew_factor(k - 1, self.first, self.second)
            ratio = self.x * gamma / pivot  # c(k) / c(k - 1)
            if k > n:
                decay *= ratio
            else:
                log_coefficient += self._log_times_x(gamma / pivot) if k else -log(pivot)
                slope += v * (v + later) if k == n else v * v
            later, pushed = ratio * (v + later), ratio * self.x * gamma
        if not decay < 1e-13:  # Cutting the degrees short errs by about a quarter of it.
            return nan, nan
        return log_coefficient, slope

    def _log_times_x(self, factor: float) -> float:
        """The rounding of a separate log x would add up over the degrees."""
        return log(self.x * factor) if self.x > 1e-200 else log(self.x) + log(factor)


def root_lower_tail(
    x: float, size: int, first: float, second: float, log_eta: float
) -> tuple[float, float]:
    """The logarithms of the cdf and the density, given that of η(0), the integral of ρ up to x.

    The c(k) fall slowly for a bounded root next to 1, when `second` is small. If they need more
    degrees than half a second allows, the result is NaN.
    """
    most = min(2000 + 20 * size, 12_500)
    degrees, further = 0, 10 + int(11 * pow(size, 1.0 / 3))
    while degrees < most:
        degrees = min(size + further, most)
        weight = CutWeight(x, first, second, degrees)
        with cython.nogil:
            weight._find_span()
            weight._place_nodes()
            weight._orthogonalise()
            found = weight._lower_tail(size - 1, log_eta)
        if found[0] == found[0]:
            return found
        further *= 3
    return nan, nan


def _doubles(count: int) -> Array:
    return array("d", bytes(8 * count))  # type: ignore[return-value]


def _unless_negligible(log_scale: float) -> float:
    """Below this, the squares would be subnormal, and slow."""
    return exp(log_scale) if log_scale > -250 else 0.0
