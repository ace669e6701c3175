"""The verbs of a vector law that concern boxes: `cdf`, `outside`, `ppf` and their fuller forms."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from variate._support.arguments import Range, choice, switch, within
from variate._support.arrays import Array, ArrayLike
from variate._support.broadcasting import common_shape, in_one_order
from variate._support.labelled_lists import as_rows
from variate._support.labels import Labels, NamedArrayLike, column_labels
from variate._support.parallel import thread_count
from variate.errors import InputError, VariateError
from variate.multivariate._boxes.estimate import BoxProbability, BoxQuantile
from variate.scale import Scale

if TYPE_CHECKING:
    from variate.multivariate._boxes.probability import Boxes

Tails = Literal["lower", "both"]

DEFAULT_RTOL = 1e-3
LEAST_RTOL, MOST_RTOL = 1e-12, 0.1


class BoxVerbs:
    """A box is the event that lower < X <= upper, in every variable."""

    dim: int
    df: float
    labels: Labels
    centre: Array
    _scale: Scale

    def box(
        self,
        upper: NamedArrayLike,
        *,
        lower: "NamedArrayLike | None" = None,
        rtol: float = DEFAULT_RTOL,
        threads: int | None = None,
    ) -> BoxProbability:
        """The probability of a box, its complement and their logarithms, with their error.

        With up to three limited variables it is exact to 1e-12. With more it comes from
        quasi-random points, and is the same on every run.

        Parameters
        ----------
        upper : array_like, Series, data frame or mapping
            The upper limits, of shape (p,), or (..., p) for many boxes. One number stands for every
            variable, and inf for no limit. Labels are matched with the law's by name.
        lower : array_like, Series, data frame or mapping, optional
            The lower limits, likewise. By default there are none.
        rtol : float
            The error allowed, as a share of the smaller of the probability and its complement.
        threads : int, optional
            By default, every usable CPU. The answer does not depend on it.

        Returns
        -------
        BoxProbability
            `cdf`, `outside`, `logcdf`, `logoutside`, `relative_error` and `error`.

        Raises
        ------
        NoSolutionError
            If `rtol` would take more than about a minute. The message gives the best estimate.

        Examples
        --------
        >>> import numpy as np
        >>> from variate import mvnormal
        >>> found = mvnormal(np.eye(9) + 1).box(0)
        >>> abs(found.cdf - 0.1) < found.error < 1e-4
        True
        """
        (log_inside, log_outside, share), around = self._box_logs(upper, lower, rtol, threads)
        inside, outside = np.exp(log_inside), np.exp(log_outside)
        fields = (
            inside,
            outside,
            log_inside,
            log_outside,
            share,
            share * np.minimum(inside, outside),
        )
        return BoxProbability(*(_shaped(field, around) for field in fields))

    def cdf(
        self,
        upper: NamedArrayLike,
        *,
        lower: "NamedArrayLike | None" = None,
        log: bool = False,
        rtol: float = DEFAULT_RTOL,
        threads: int | None = None,
    ) -> Any:
        """The probability of a box. `box` gives its error too.

        Parameters
        ----------
        upper, lower, rtol, threads
            As for `box`.
        log : bool
            Give the logarithm, which does not underflow.

        Returns
        -------
        float or ndarray
            A float for one box.

        Examples
        --------
        >>> from variate import mvnormal
        >>> round(mvnormal.cdf([0, 0], [[1, 0.5], [0.5, 1]]), 12)
        0.333333333333
        """
        logs, around = self._box_logs(upper, lower, rtol, threads)
        return _shaped(logs[0] if switch("`log`", log) else np.exp(logs[0]), around)

    def logcdf(
        self,
        upper: NamedArrayLike,
        *,
        lower: "NamedArrayLike | None" = None,
        rtol: float = DEFAULT_RTOL,
        threads: int | None = None,
    ) -> Any:
        """The logarithm of the probability of a box.

        Parameters
        ----------
        upper, lower, rtol, threads
            As for `box`.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import mvnormal
        >>> round(mvnormal.logcdf([-40, -40], [[1, 0], [0, 1]]), 4)
        -1609.2169
        """
        return self.cdf(upper, lower=lower, log=True, rtol=rtol, threads=threads)

    def outside(
        self,
        upper: NamedArrayLike,
        *,
        lower: "NamedArrayLike | None" = None,
        log: bool = False,
        rtol: float = DEFAULT_RTOL,
        threads: int | None = None,
    ) -> Any:
        """The probability that any variable lies outside its limits, with its own digits.

        Parameters
        ----------
        upper, lower, rtol, threads
            As for `box`.
        log : bool
            Give the logarithm, which does not underflow.

        Returns
        -------
        float or ndarray

        Examples
        --------
        >>> from variate import mvnormal
        >>> f"{mvnormal.outside(10, [[1, 0], [0, 1]], lower=-10):.6e}"
        '3.047941e-23'
        """
        logs, around = self._box_logs(upper, lower, rtol, threads)
        return _shaped(logs[1] if switch("`log`", log) else np.exp(logs[1]), around)

    def box_quantile(
        self,
        p: ArrayLike,
        *,
        tails: Tails = "lower",
        rtol: float = DEFAULT_RTOL,
        threads: int | None = None,
    ) -> BoxQuantile:
        """The x for which all the variables are below x, or within ±x, with its error.

        Parameters
        ----------
        p : array_like
            The probability of that box.
        tails : {"lower", "both"}
            Whether the box is everything below x, or runs from -x to x.
        rtol : float
            The error allowed in the box's probability, as a share of the smaller of p and 1 - p.
        threads : int, optional
            By default, every usable CPU. The answer does not depend on it.

        Returns
        -------
        BoxQuantile
            `x` and its `error`.

        Examples
        --------
        >>> import numpy as np
        >>> from variate import mvt
        >>> found = mvt(5, (np.eye(6) + 1) / 2).box_quantile(0.95)
        >>> abs(found.x - 3.07777) < found.error < 0.002
        True
        """
        from variate.multivariate._boxes.quantile import equicoordinate_quantile

        levels = np.asarray(Range(0, 1).each("p", p))
        is_two_sided = choice("`tails`", tails, ("lower", "both")) == "both"
        rtol, found = _checked_effort(rtol, threads), np.empty((2, levels.size))
        for row, level in enumerate(levels.ravel().tolist()):
            try:
                found[:, row] = equicoordinate_quantile(
                    self._boxes, level, is_two_sided, rtol, threads
                )
            except VariateError as error:
                raise error.at_row(row if levels.ndim else None) from None
        return BoxQuantile(*(_shaped(field, levels.shape) for field in found))

    def ppf(
        self,
        p: ArrayLike,
        *,
        tails: Tails = "lower",
        rtol: float = DEFAULT_RTOL,
        threads: int | None = None,
    ) -> Any:
        """The x for which all the variables are below x, or within ±x, with probability p.

        Parameters
        ----------
        p, tails, rtol, threads
            As for `box_quantile`, which gives the error too.

        Returns
        -------
        float or ndarray

        Examples
        --------
        Dunnett's two-sided critical value, for three treatments and 15 degrees of freedom:

        >>> import numpy as np
        >>> from variate import mvt
        >>> round(mvt(15, (np.eye(3) + 1) / 2).ppf(0.95, tails="both"), 6)
        2.610032
        """
        return self.box_quantile(p, tails=tails, rtol=rtol, threads=threads).x

    def _table(self, x: NamedArrayLike, name: str, labels: Labels) -> Array:
        """`x` as an array whose last axis is in the order of the labels."""
        raise NotImplementedError

    @cached_property
    def _boxes(self) -> "Boxes":
        from variate.multivariate._boxes.probability import Boxes

        return Boxes(self._scale, self.centre, self.df, self.labels)

    def _box_logs(
        self, upper: Any, lower: Any, rtol: float, threads: int | None
    ) -> tuple[Array, tuple[int, ...]]:
        """The rows that `Boxes.probabilities` gives, and the shape of the array of boxes."""
        rtol = _checked_effort(rtol, threads)
        low, high = self._limits(-math.inf if lower is None else lower, upper)
        around = high.shape[:-1]
        try:
            rows = low.reshape(-1, self.dim), high.reshape(-1, self.dim)
            return self._boxes.probabilities(*rows, rtol, threads), around
        except VariateError as error:
            raise error.at_row(error.index if around else None) from None

    def _limits(self, lower: Any, upper: Any) -> list[Array]:
        """The two, with one shape. Without labels of its own, the law takes those of `upper`."""
        given = {"upper": as_rows(upper, "upper"), "`lower`": as_rows(lower, "`lower`")}
        labels = self.labels or column_labels(given["upper"])
        if all(map(column_labels, given.values())):
            given = in_one_order(given, own_axes=dict.fromkeys(given, 1))
        high, low = (self._table(limits, name, labels) for name, limits in given.items())
        for name, limits in (("upper", high), ("`lower`", low)):
            if limits.ndim and limits.shape[-1] != self.dim:
                raise InputError(
                    f"{name} has {limits.shape[-1]} limits for a box, "
                    f"but the law has {self.dim} variables"
                )
        if low.shape == high.shape != ():
            return [low, high]
        shape = common_shape({"upper": high.shape, "`lower`": low.shape, "the law": (self.dim,)})
        return [each if each.shape == shape else np.full(shape, each) for each in (low, high)]


def _checked_effort(rtol: float, threads: int | None) -> float:
    if threads is not None:
        thread_count(threads)
    return rtol if rtol is DEFAULT_RTOL else within("`rtol`", rtol, LEAST_RTOL, MOST_RTOL)


def _shaped(values: Array, shape: tuple[int, ...]) -> Any:
    return values.reshape(shape) if shape else values.item()
