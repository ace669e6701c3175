"""A box of many variables, as limits on independent normals that are met one after another.

A Cholesky factor is built with the least probable variable first at each step, given the earlier
ones at their conditional means (Genz and Bretz 2009, section 4.1.3). Each of its columns is one
independent normal. A variable that the columns so far determine puts its limits on the last of
them, so a singular matrix has fewer columns than rows (Genz and Kwong 2000).
"""

from typing import Final

from variate._kernels.boxes.intervals import Intervals, find_intervals, log_interval, use_normal
from variate._kernels.layout import CHUNK
from variate._kernels.libm import exp, fabs, inf, sqrt
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.special.normal import NORMAL_PEAK
from variate._support.arrays import Array, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

# A variable with less of its variance left is determined. That changes a probability by about as
# much, and is well above the rounding of a thousand variables.
DETERMINED: Final = 1e-12
# The rows of `OrderedBox.rows`. The first three are the limits, and the others are work space.
ROW_LOW: Final = 0
ROW_HIGH: Final = 1
ROW_WIDTH: Final = 2
ROW_MEAN: Final = 3
ROW_VARIANCE: Final = 4
ROW_FIELDS: Final = 5


class OrderedBox:
    """Row i asks that low <= weights[i] z + z[k] <= high, where k is the column that it limits.

    Column k has the rows from ends[k - 1] up to ends[k]. `log_guess` is a rough log probability.
    """

    def __init__(
        self, correlation: Array, variables: Indices, limits: Array, radius: float
    ) -> None:
        """`limits` has the standardised low, high and width of each of these variables.

        The order is chosen for limits that are `radius` times as large.
        """
        self._build(correlation, variables, limits, radius)

    def _build(self, correlation: Array, variables: Indices, limits: Array, radius: float) -> None:
        import numpy as np

        size = variables.shape[0]
        require_shapes(limits.shape[0] == 3 and limits.shape[1] == size)
        require_shapes(correlation.shape[0] == correlation.shape[1])
        self.size, self.rank, self.log_guess = size, 0, 0.0
        self.rows, self.ends = np.empty((ROW_FIELDS, size)), np.empty(size, np.intp)
        self.weights, self.variables = np.zeros((size, size)), np.empty(size, np.intp)
        for i in range(size):
            require_shapes(0 <= variables[i] < correlation.shape[0])
            self.variables[i] = variables[i]
            for field in range(3):
                self.rows[field, i] = limits[field, i]
            self.rows[ROW_MEAN, i], self.rows[ROW_VARIANCE, i] = 0.0, 1.0
        with cython.nogil:
            self._factor(correlation, radius)

    def _factor(self, correlation: Array, radius: float) -> None:
        room = Intervals()
        use_normal(room)
        done = 0
        while done < self.size:
            self._swap(done, self._least_probable(done, radius, room))
            self._standardise(done, 1, radius, room)
            self.log_guess += log_interval(room, 0)
            self._add_column(correlation, done, truncated_mean(room, 0))
            first, done = done, done + 1
            for i in range(done, self.size):
                if self.rows[ROW_VARIANCE, i] <= DETERMINED:
                    self._swap(done, i)
                    done += 1
            for i in range(first, done):
                self._divide_row(i)
            self.ends[self.rank] = done
            self.rank += 1

    def _standardise(self, first: int, count: int, radius: float, room: Intervals) -> None:
        """The probabilities of these rows' intervals, given the columns so far."""
        for i in range(count):
            mean = self.rows[ROW_MEAN, first + i]
            inverse_sd = 1 / sqrt(self.rows[ROW_VARIANCE, first + i])
            room.low[i] = (radius * self.rows[ROW_LOW, first + i] - mean) * inverse_sd
            room.high[i] = (radius * self.rows[ROW_HIGH, first + i] - mean) * inverse_sd
            room.width[i] = radius * self.rows[ROW_WIDTH, first + i] * inverse_sd
        find_intervals(room, count)

    def _least_probable(self, done: int, radius: float, room: Intervals) -> int:
        best, least, first = done, inf, done
        while first < self.size:
            count = min(CHUNK, self.size - first)
            self._standardise(first, count, radius, room)
            for i in range(count):
                logarithm = log_interval(room, i)
                if logarithm < least:
                    best, least = first + i, logarithm
            first += count
        return best

    def _add_column(self, correlation: Array, pivot: int, mean: float) -> None:
        k, sd = self.rank, sqrt(self.rows[ROW_VARIANCE, pivot])
        self.weights[pivot, k] = sd
        for i in range(pivot + 1, self.size):
            covariance = correlation[self.variables[pivot], self.variables[i]]
            weight = (covariance - _row_product(self.weights, pivot, i, k)) / sd
            self.weights[i, k] = weight
            self.rows[ROW_MEAN, i] += weight * mean
            self.rows[ROW_VARIANCE, i] -= weight * weight

    def _divide_row(self, i: int) -> None:
        """Make the weight of the latest column 1."""
        weight = self.weights[i, self.rank]
        for j in range(self.rank + 1):
            self.weights[i, j] /= weight
        low, high = self.rows[ROW_LOW, i] / weight, self.rows[ROW_HIGH, i] / weight
        self.rows[ROW_LOW, i], self.rows[ROW_HIGH, i] = min(low, high), max(low, high)
        self.rows[ROW_WIDTH, i] /= fabs(weight)

    def _swap(self, one: int, other: int) -> None:
        self.variables[one], self.variables[other] = self.variables[other], self.variables[one]
        for j in range(ROW_FIELDS):
            self.rows[j, one], self.rows[j, other] = self.rows[j, other], self.rows[j, one]
        for j in range(self.rank + 1):
            kept = self.weights[one, j]
            self.weights[one, j], self.weights[other, j] = self.weights[other, j], kept


def _row_product(weights: Array, one: int, other: int, count: int) -> float:
    sums, whole = [0.0] * 8, count - count % 8
    for group in range(count // 8):
        for lane in range(8):
            sums[lane] += weights[one, 8 * group + lane] * weights[other, 8 * group + lane]
    total = 0.0
    for j in range(whole, count):
        total += weights[one, j] * weights[other, j]
    for lane in range(8):
        total += sums[lane]
    return total


def _edge_density(room: Intervals, i: int, x: float) -> float:
    """The normal density at an end of an interval, over the interval's probability."""
    return NORMAL_PEAK * exp(min(-0.5 * x * x - room.exponent[i], 0.0)) / room.factor[i]


def _is_slim(room: Intervals, i: int) -> bool:
    """Whether the densities at an interval's two ends would cancel."""
    return room.width[i] * (1 + fabs(room.near[i])) < 1e-3


def truncated_mean(room: Intervals, i: int) -> float:
    low, high = room.low[i], room.high[i]
    if _is_slim(room, i):
        return 0.5 * (low + high)
    return _edge_density(room, i, low) - _edge_density(room, i, high)


def truncated_moments(limits: Array, shift: Array, out: Array) -> None:
    """Of a standard normal between each low and high less its shift, in the rows of `out`:

    its mean; 1 less its variance; and the derivative of its log probability with respect to the log
    of a factor on both limits.
    """
    size = shift.shape[0]
    require_shapes(limits.shape[0] == out.shape[0] == 3 and limits.shape[1] == out.shape[1] == size)
    room = Intervals()
    use_normal(room)
    for first in range(0, size, CHUNK):
        count = min(CHUNK, size - first)
        for i in range(count):
            room.low[i] = limits[ROW_LOW, first + i] - shift[first + i]
            room.high[i] = limits[ROW_HIGH, first + i] - shift[first + i]
            room.width[i] = limits[ROW_WIDTH, first + i]
        find_intervals(room, count)
        for i in range(count):
            low, high, mean = room.low[i], room.high[i], truncated_mean(room, i)
            moment = high * _edge_density(room, i, high) if high < inf else 0.0
            moment -= low * _edge_density(room, i, low) if low > -inf else 0.0
            if _is_slim(room, i):
                moment = 1 - mean * mean
            out[0, first + i] = mean
            out[1, first + i] = min(max(mean * mean + moment, 0.0), 1.0)
            out[2, first + i] = moment - shift[first + i] * mean
