"""The degrees of freedom that go with a scale."""

import math

from variate.errors import InputError

LEAST_DF = 1e-100
SINGULAR_REMEDY = "only Wishart draws can be singular, with `allow_singular=True`"


def check_df(df: float, dim: int, allow_singular: bool = False) -> float:
    """`df` as a float, if a Wishart law in `dim` dimensions has that many degrees of freedom."""
    if not (math.isfinite(df) and df > 0):
        raise InputError(f"df must be a finite positive number, not {df:.15g}")
    if df < LEAST_DF:
        raise InputError(f"df must be at least {LEAST_DF:g}, not {df:.15g}")
    if df > dim - 1 or (allow_singular and df % 1 == 0):
        return float(df)
    rule = f"df must exceed p - 1 = {dim - 1}, not {df:.15g}"
    if df % 1 == 0:
        raise InputError(f"{rule}; {SINGULAR_REMEDY}")
    raise InputError(f"{rule}; below that, `allow_singular=True` has a law only for a whole number")
