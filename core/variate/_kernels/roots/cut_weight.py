"""ρ on the roots' side of x as a quadrature rule, and the polynomials that are orthonormal for it.

ensemble.py defines the symbols. A node is at t = x (1 - side span d), for a depth d in (0, 1). The
rule is the trapezoidal one in an angle, with d = sin², whose steps shrink geometrically towards an
end at which ρ is singular, or nearly so. The polynomials come from Stieltjes' procedure (Gautschi
2004, section 2.2.3).
"""

from array import array
from typing import Final

from variate._kernels.libm import (
    cos,
    exp,
    expm1,
    fabs,
    hypot,
    inf,
    isinf,
    log,
    log1p,
    pow,
    sin,
    sqrt,
)
from variate._kernels.roots.ensemble import PI, Ensemble, from_centre
from variate._kernels.special.gamma import x_minus_log1p
from variate._support.arrays import Array

# In a taper the angle changes by exp(this) a node. A singularity next to it then costs exp(-39).
TAPER_RATE: Final = 0.25
NEAR_TAPER: Final = 52  # Nodes, after which the rest is a geometric series to 1e-17.
FAR_TAPER: Final = 156.0  # The same at t = 0, times 1 + first.
SPARE_NODES: Final = 2200  # Enough for both tapers at the least x, and for the fixed part.
NODE_LANES: Final = 8
LOG_RESCALE: Final = 184.0  # Whole, so that adding it to a node's log scale rounds nothing.
LEAST_LOG_SCALE: Final = -250.0  # Below this, the squares would be subnormal, and slow.


class CutWeight:
    """Room for the rules of up to `most_roots` roots.

    After `start` and each `raise_degree`, these describe the latest polynomial: its `coupling` to
    the one before, in units of x span; the `log_end`, which is log v; and its `integral` against w.
    """

    def __init__(self, most_roots: int) -> None:
        room = 4 * most_roots + SPARE_NODES
        self.places, self.log_scales, self.scales = _doubles(room), _doubles(room), _doubles(room)
        self.widths, self.now, self.before = _doubles(room), _doubles(room), _doubles(room)

    def start(self, x: float, roots: Ensemble) -> None:
        self.x, self.roots, self.degree, self.end_fall = x, roots, 0, 0.0
        self._find_span()
        self._place_nodes()
        top = -inf
        for i in range(self.count):
            top = max(top, self.log_scales[i])
        for i in range(self.count):
            self.log_scales[i] -= top
            self.scales[i] = _unless_negligible(self.log_scales[i])
        self._measure(self.places, self.scales, self.widths, self.now)
        room = 1.0 if isinf(roots.second) else 1 - x
        self.log_end = 0.5 * log(room) - log(self.root_span) - log(self.coupling) - top

    def raise_degree(self) -> None:
        centre, coupling = self.centre, self.coupling
        self._recur(self.places, self.now, self.before)
        self._measure(self.places, self.scales, self.widths, self.now)
        self.end_fall = self.coupling / (centre - self.end - coupling * self.end_fall)
        self.log_end -= log(self.end_fall)
        self.degree += 1
        if self.degree % 8 == 0:
            self._rescale()

    def times_length(self, factor: float) -> float:
        """x span is never rounded by itself, since that error would add up over the degrees."""
        product = self.x * (self.root_span * (self.root_span * factor))
        return product if product < inf else (self.x * self.root_span) * (self.root_span * factor)

    def log_times_length(self, factor: float) -> float:
        product = self.times_length(factor)
        if product > 1e-290:
            return log(product)
        return log(self.x) + 2 * log(self.root_span) + log(factor)

    # The rule.

    def _find_span(self) -> None:
        """The span outside which the weighted polynomials are below 1e-17. Its root is stored.

        This is Mhaskar and Saff's condition, with margins for the decay past a turning point.
        """
        x, roots = self.x, self.roots
        wanted = 2 * (roots.size + 8 * pow(roots.size, 1.0 / 3) + 24)
        power, low, high = roots.first, -log(x), 25 - log(x)
        if roots.side > 0:
            power, low, high = roots.first - 8 * pow(roots.first, 1.0 / 3) - 11, -45.0, 0.0
        while power > 0 and high - low > 1e-2:
            middle = 0.5 * (low + high)
            fall, push = roots.side * exp(middle), 0.5 * roots.side * exp(middle + log(x))
            if not isinf(roots.second):
                push = roots.second * -expm1(-0.5 * log1p(2 * push / (1 - x)))
            if power * expm1(-0.5 * log1p(-fall)) - push > wanted:
                high = middle
            else:
                low = middle
        self.root_span = exp(0.5 * high)

    def _place_nodes(self) -> None:
        roots = self.roots
        # Zeros lie up to twice as densely as Chebyshev's, and the rule needs half as many again.
        half = int(1.5 * roots.size + 6 * pow(roots.size, 1.0 / 3) + 36)
        step = 0.25 * PI / half
        reaches_zero = roots.side > 0 and self.root_span == 1
        far_taper = 0
        if reaches_zero:
            far_taper = int(FAR_TAPER / (1 + roots.first))
        near_taper = self._near_taper(step)
        far_taper += NODE_LANES - (2 * half + near_taper + far_taper) % NODE_LANES
        # Places are measured from the end that may hold most of the weight, to keep their digits.
        self.end = -1.0 if reaches_zero and roots.first < 1 else 0.0
        self.count = 0
        for j in range(-max(near_taper, far_taper), half):
            angle, slope = _tapered(j + 0.5, 2.0 * half)
            sine, cosine = sin(step * angle), cos(step * angle)
            log_width = log(2 * sine * cosine) + log(step * slope)
            if j >= -near_taper:
                self._add_node(sine, cosine, log_width)
                if j == -near_taper:
                    self._close_series(1.0, 1.0)
            if j >= -far_taper:
                self._add_node(cosine, sine, log_width)
                if j == -far_taper and reaches_zero:
                    self._close_series(roots.first, 0.5 * roots.first)

    def _near_taper(self, step: float) -> int:
        """It goes on to well within the distance from x to a singularity beyond it."""
        log_span = 2 * log(self.root_span)
        if self.roots.side < 0:
            log_distance = -log_span
        elif isinf(self.roots.second):
            return NEAR_TAPER
        else:
            log_distance = log1p(-self.x) - log(self.x) - log_span
        more = int((2 * log(step / TAPER_RATE) - log_distance) / (2 * TAPER_RATE))
        return NEAR_TAPER + max(more, 0)

    def _add_node(self, sine: float, cosine: float, log_width: float) -> None:
        """A node's scale is the root of its weight, with ρ(x) as 1. Its width is √(dt/σ)."""
        x, first, second, i = self.x, self.roots.first, self.roots.second, self.count
        root_fall = self.root_span * sine
        fall = self.roots.side * root_fall * root_fall  # 1 - t/x
        gain = 0.0 if isinf(second) else x * fall / (1 - x)  # (1 - t)/(1 - x) - 1
        if -1 < fall < 0.5 and gain < 1:  # With many df, the first order nearly cancels.
            bow, other_bow = x_minus_log1p(-fall), x_minus_log1p(gain)
            log_share, log_other = -fall - bow, gain - other_bow
            offset = from_centre(x, first, second)
            log_weight = -(first - 1) * bow
            if isinf(second):
                log_weight += (offset + 1) * fall
            else:
                pull = ((first + second) * offset + (1 - 2 * x)) / (1 - x)
                log_weight += pull * fall - (second - 1) * other_bow
        else:
            log_share, log_other = self._log_share(root_fall, cosine), log1p(gain)
            log_weight = (first - 1) * log_share
            if isinf(second):
                log_weight += self.roots.side * (x * root_fall) * root_fall
            else:
                log_weight += (second - 1) * log_other
        room = 1.0 if isinf(second) else 1 - x
        self.places[i] = -cosine * cosine if self.end else sine * sine
        self.log_scales[i] = 0.5 * (log_width + log_weight)
        self.widths[i] = (
            self.root_span * exp(0.5 * (log_width - log_share - log_other)) / sqrt(room)
        )
        self.now[i], self.before[i] = 1.0, 0.0
        self.count += 1

    def _log_share(self, root_fall: float, cosine: float) -> float:
        """log(t/x)"""
        if self.roots.side < 0:
            return 2 * log(hypot(1.0, root_fall))
        if root_fall < 0.7:
            return log1p(-root_fall * root_fall)
        root = self.root_span
        return log((1 - root) * (1 + root) + (root * cosine) * (root * cosine))

    def _close_series(self, power: float, width_power: float) -> None:
        """Let the latest node stand for those beyond it, where ρ dt and w dt go as these powers."""
        i = self.count - 1
        share = -expm1(-2 * TAPER_RATE * power)
        self.log_scales[i] -= 0.5 * log(share)
        self.widths[i] *= sqrt(share) / -expm1(-2 * TAPER_RATE * width_power)

    # The polynomials.

    def _recur(self, places: Array, now: Array, before: Array) -> None:
        centre, coupling, inverse = self.centre, self.coupling, 1 / self.coupling
        for i in range(self.count):
            current = inverse * now[i]
            now[i], before[i] = (centre - places[i]) * current - coupling * before[i], current

    def _measure(self, places: Array, scales: Array, widths: Array, now: Array) -> None:
        """The norm of the polynomial in `now`, its mean place, and its integral against w."""
        norms, moments, integrals = [0.0] * 8, [0.0] * 8, [0.0] * 8
        for group in range(self.count // NODE_LANES):
            for lane in range(NODE_LANES):
                i = group * NODE_LANES + lane
                weighted = now[i] * scales[i]
                norms[lane] += weighted * weighted
                moments[lane] += weighted * weighted * places[i]
                integrals[lane] += weighted * widths[i]
        norm, moment, integral = 0.0, 0.0, 0.0
        for lane in range(NODE_LANES):
            norm += norms[lane]
            moment += moments[lane]
            integral += integrals[lane]
        self.coupling, self.centre = sqrt(norm), moment / norm
        self.integral = integral / self.coupling

    def _rescale(self) -> None:
        """A polynomial may overflow where the weight underflows, so each node has its own scale."""
        for i in range(self.count):
            if fabs(self.now[i]) > 1e40:
                self.now[i] *= exp(-LOG_RESCALE)
                self.before[i] *= exp(-LOG_RESCALE)
                self.log_scales[i] += LOG_RESCALE
                self.scales[i] = _unless_negligible(self.log_scales[i])


def _tapered(place: float, length: float) -> tuple[float, float]:
    """A smooth map of the whole line to (0, length) that leaves the middle alone, and its slope."""
    if TAPER_RATE * place > 40:  # The taper is below the rounding.
        return place, 1.0
    near, far = exp(TAPER_RATE * place), exp(TAPER_RATE * (place - length))
    return (log1p(near) - log1p(far)) / TAPER_RATE, near / (1 + near) - far / (1 + far)


def _doubles(count: int) -> Array:
    return array("d", bytes(8 * count))  # type: ignore[return-value]


def _unless_negligible(log_scale: float) -> float:
    return exp(log_scale) if log_scale > LEAST_LOG_SCALE else 0.0
