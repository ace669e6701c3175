"""Whether arguments that we refuse define no law at all, or only lie outside our range."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from variate.errors import InputError, VariateError
from variate.univariate.base import Parameter
from variate.validate.values._arguments import TableOfArguments

# A limit between these sizes, or at 0, is the law's own, as 1 is for a correlation. One beyond them
# is our method's, and stands for 0 or infinity.
SMALL, LARGE = 0.01, 100.0


class Refusal(NamedTuple):
    reason: str
    is_impossible: bool  # No implementation can have a number for these arguments.


def refusal(question: TableOfArguments, row: Mapping[str, Any]) -> Refusal:
    """Why we have no value at this row."""
    try:
        question.ask(row)
    except InputError as error:
        return Refusal(error.reason, _is_impossible(question, row))
    except VariateError as error:
        return Refusal(error.reason, False)
    return Refusal("we have no value here", False)


def _is_impossible(question: TableOfArguments, row: Mapping[str, Any]) -> bool:
    parameters = question.parameters
    outside = [
        (parameters[name], entry)
        for name, value in row.items()
        for entry in (value if isinstance(value, tuple) else (value,))
        if not parameters[name].allows(float(entry))
    ]
    if outside:
        return any(_is_outside_the_law(parameter, value) for parameter, value in outside)
    # They break a rule between parameters. A rule of our method's yields at ordinary sizes.
    try:
        question.ask({name: _of_ordinary_size(value) for name, value in row.items()})
    except InputError:
        return True
    except VariateError:
        pass
    return False


def _is_outside_the_law(parameter: Parameter, value: float) -> bool:
    if math.isnan(value) or (parameter.whole and math.isfinite(value) and value % 1):
        return True
    is_too_low = value <= parameter.least
    limit = parameter.least if is_too_low else parameter.most
    if abs(limit) > LARGE:
        return False
    if 0 < abs(limit) < SMALL:
        return value <= 0 if is_too_low else value >= 0
    return True


def _of_ordinary_size(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_of_ordinary_size, value))
    if isinstance(value, bool) or value == 0:
        return value
    return math.copysign(min(max(abs(value), SMALL), LARGE), value)
