"""Linear regression."""

from variate.errors import InputError
from variate.power._allocation import Allocation
from variate.power._checks import count
from variate.power._conversions import f2_from_r2
from variate.power._design import Design, FTest
from variate.power._scales import SquaredEffect


def regression(
    predictors: int,
    tested: int | None = None,
    *,
    r2: float | None = None,
    r2_change: float | None = None,
) -> Design:
    """The F test of R², or of an increment in it. The size is the total.

    The effect is f2: the R² that the tested predictors add, over 1 - the full model's R².

    Parameters
    ----------
    predictors : int
        How many the full model has, apart from the intercept.
    tested : int, optional
        How many of them are tested; by default all.
    r2, r2_change : float, optional
        The full model's R² and what the tested predictors add to it, which fix the effect.

    Returns
    -------
    Design

    Examples
    --------
    >>> from variate.power import solve
    >>> solve(regression(5, r2=0.1), power=0.8).total
    122
    """
    predictors = count("predictors", predictors, 1)
    if r2_change is not None and (r2 is None or tested is None):
        raise InputError("`r2_change` needs the full model's `r2`, and how many are `tested`")
    tested = predictors if tested is None else count("tested", tested, 1)
    if tested > predictors:
        raise InputError(f"`tested` is {tested}, but the model has only {predictors} predictors")
    design = FTest(tested, predictors + 1, Allocation())
    if r2 is not None:
        if r2_change is None and tested < predictors:
            raise InputError("to test only some predictors, give what they add with `r2_change`")
        design.effect = f2_from_r2(r2, r2_change)
    design.name, design.title = "regression", "Linear regression"
    design.size_name, design.scale = "total", SquaredEffect("f2")
    design.test = f"the F test of {tested} of the {predictors} predictors in a linear regression"
    design.assumptions = "fixed predictors, and independent normal errors with one variance"
    return design
