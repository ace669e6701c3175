"""The ways in which a law's scale may be given: itself, its inverse, or the law's mean."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from variate._support.wording import listed
from variate.errors import InputError
from variate.scale._checked import Scale, ScaleLike, as_scale


def the_one_given(ways: Mapping[str, object]) -> str:
    """The name of the only one of these parameters that is not None."""
    given = [name for name, value in ways.items() if value is not None]
    if len(given) == 1:
        return given[0]
    found = f", not {listed([f'`{name}`' for name in given])}" if given else ""
    raise InputError(f"give one of {listed([f'`{name}`' for name in ways])}{found}")


def scale_or_precision(
    name: str,
    matrix: ScaleLike | None,
    precision: ScaleLike | None,
    *,
    allow_singular: bool = False,
    jitter: float = 0.0,
) -> Scale:
    """The checked `matrix`, which messages call `name`, or else the inverse of `precision`."""
    if matrix is not None and precision is None:
        return as_scale(matrix, name=name, allow_singular=allow_singular, jitter=jitter)
    the_one_given({name: matrix, "precision": precision})
    assert precision is not None
    # A singular precision is let through, so that the error is that it has no inverse.
    inverse = as_scale(precision, name="precision", allow_singular=allow_singular).inverse()
    return as_scale(inverse, name=name, jitter=jitter)


class GivenMatrix(NamedTuple):
    """The checked matrix that a law was given: its scale, or its mean."""

    matrix: Scale
    is_mean: bool

    @classmethod
    def of(
        cls,
        scale: ScaleLike | None,
        precision: ScaleLike | None,
        mean: ScaleLike | None,
        allow_singular: bool = False,
        jitter: float = 0.0,
    ) -> "GivenMatrix":
        if scale is not None and precision is None and mean is None:
            return cls(as_scale(scale, allow_singular=allow_singular, jitter=jitter), False)
        way = the_one_given({"scale": scale, "precision": precision, "mean": mean})
        name = "mean" if way == "mean" else "scale"
        checked = scale_or_precision(
            name, mean, precision, allow_singular=allow_singular, jitter=jitter
        )
        return cls(checked, way == "mean")


def no_mean(name: str, df: float, limit: float) -> InputError:
    """For a law that is given by its mean, at a df so low that it has none."""
    return InputError(
        f"the law has a mean only if {name} exceeds {limit:g}, and it is {df:.15g}; "
        f"raise {name}, or give `scale` in place of `mean`"
    )


def scale_of_mean(mean: Scale, times: float, over: float, allow_singular: bool = False) -> Scale:
    """The scale of a law, which is its mean `times` one number and `over` another."""
    with np.errstate(all="ignore"):
        matrix = mean.matrix * times / over
    name = "the scale that `mean` implies"
    return as_scale(matrix, labels=mean.labels, name=name, allow_singular=allow_singular)
