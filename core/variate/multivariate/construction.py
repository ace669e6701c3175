"""What a law tells `validate_draws` about the way in which its draws are made.

A law's `construction` is a `Bartlett` if it is of the Wishart's own family, and otherwise a
`Construction`, every field of which is optional.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from variate.scale import Scale

__all__ = ["Bartlett", "Construction", "Edge"]


class Bartlett(NamedTuple):
    """The draws are Wishart matrices, or the inverses of such."""

    df: float
    scale: Scale
    inverse: bool = False
    noncentrality: Scale | None = None
    is_complex: bool = False


class Edge(NamedTuple):
    """A normal score that reaches a tail when a chi-square is so small that rounding hides it.

    Attributes
    ----------
    place : int
        Which of a draw's scores it is.
    dfs : pair of float
        Of the chi-squares that are small in its lower and in its upper tail.
    errors : pair of float
        What rounding adds to each of the two, when the earlier scores are ordinary.
    share : float
        The part of a chi-square's lower tail that lies on each side: 0.5 if both sides use it.
    """

    place: int
    dfs: tuple[float, float]
    errors: tuple[float, float]
    share: float


class Construction(NamedTuple):
    """What is known of the draws of a law, besides their normal scores.

    Attributes
    ----------
    support : str, optional
        What every draw is, in words. By default, finite, and semidefinite if it is a matrix.
    largest_eigenvalue : float
        That a draw can have.
    edges : function, optional
        From the relative and the absolute error of an entry to the law's `Edge`s, in rising order.
    mistakes : mapping
        Under the words for each usual mistake, the parameters that it changes, with their values.
    """

    support: str | None = None
    largest_eigenvalue: float = math.inf
    edges: Callable[[float, float], Iterable[Edge]] | None = None
    mistakes: Mapping[str, Mapping[str, Any]] = MappingProxyType({})
