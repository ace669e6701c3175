"""The degrees of freedom that go with a scale."""

import math

from variate._support.arguments import within
from variate.errors import InputError

LEAST_DF = 1e-100
MOST_DF = 1e300  # For a law that adds two df together, or doubles one.
SINGULAR_REMEDY = "only Wishart, normal and t draws can be singular, with `allow_singular=True`"


def check_df(df: object, dim: int, allow_singular: bool = False) -> float:
    """`df` as a float, if a Wishart law in `dim` dimensions has that many degrees of freedom."""
    df = positive_number("df", df)
    if df > dim - 1 or (allow_singular and df % 1 == 0):
        return df
    rule = f"df must exceed p - 1 = {dim - 1}, not {df:.15g}"
    if df % 1 == 0:
        raise InputError(f"{rule}; {SINGULAR_REMEDY}")
    raise InputError(f"{rule}; below that, `allow_singular=True` has a law only for a whole number")


def positive_number(name: str, given: object, most: float = math.inf) -> float:
    """A number of degrees of freedom, or a shape, as a float."""
    return within(name, given, LEAST_DF, most)
