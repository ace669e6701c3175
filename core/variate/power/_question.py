"""A question about a design: which quantities are given, and which one is to be found."""

from collections.abc import Callable
from typing import Any, NamedTuple

from variate._kernels.special.normal import normal_cdf
from variate._support.arguments import PROBABILITY, Numbers, Range, whole_number
from variate._support.broadcasting import each
from variate.errors import InputError
from variate.power._answer import Answer
from variate.power._checks import share
from variate.power._design import Design, Outcome

DEFAULT_ALPHA = 0.05
# What is sought, by which of the size, the effect and the power is left out.
UNKNOWNS = {
    (True, False, False): "size",
    (False, True, False): "effect",
    (False, False, True): "power",
    (False, False, False): "alpha",
}
BELOW_A_HALF = Range(0, 0.5, "()")


class PowerQuestion(NamedTuple):
    """`unknown` names the one of the first four fields that is None. `power` is the one wanted."""

    size: Numbers
    effect: Numbers
    power: Numbers
    alpha: Numbers
    unknown: str
    design: Design
    dropout: float | None

    def check(self) -> None:
        """Refuse a value that is out of its range. Each must be a single number."""
        size, effect, power, alpha, _, design, _ = self
        if size is not None:
            whole_number(f"`{design.size_name}`", size, design.smallest, design.largest)
        if effect is not None:
            design.scale.check(effect)
        if power is not None and not 0 < power < 1:
            PROBABILITY.one("`power`", power)
        if alpha is not None and not 0 < alpha < 0.5:
            (BELOW_A_HALF if design.shows_equivalence else PROBABILITY).one("`alpha`", alpha)

    def converted(self, convert: Callable[[Numbers], Numbers]) -> "PowerQuestion":
        """The same question, with `convert` applied to each of the quantities that are given."""
        size, effect, power, alpha = (x if x is None else convert(x) for x in self[:4])
        return PowerQuestion(size, effect, power, alpha, self.unknown, self.design, self.dropout)

    def rows(self, index: Any) -> "PowerQuestion":
        """Some rows of a question about arrays."""
        return self.converted(lambda column: column[index])

    def study(self, point: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """The size, effect and alpha, with the unknown one at this point of its search."""
        size, effect, _, alpha, unknown, design, _ = self
        if unknown == "size":
            size = point
        elif unknown == "effect":
            effect = design.scale.effect(abs(point))
        elif unknown == "alpha":
            alpha = each(normal_cdf, point)
        return size, effect, alpha

    def answer(self, size: Numbers, effect: Numbers, alpha: Numbers, outcome: Outcome) -> Answer:
        design, (power, ncp, df1, df2, critical) = self.design, outcome
        n, total = -(-size // design.cells), design.allocation.total(size)
        effect = design.realised_effect(size, effect)
        return self._with((n, total, effect, power, alpha, ncp, df1, df2, critical))

    def unanswered(self) -> Answer:
        """What is known of a question that has no solution."""
        n, total = (self.size, None) if self.design.size_name == "n" else (None, self.size)
        return self._with((n, total, self.effect, None, self.alpha, None, None, None, None))

    def _with(self, numbers: tuple[Numbers, ...]) -> Answer:
        _, _, target, _, unknown, design, dropout = self
        solved = design.size_name if unknown == "size" else unknown
        return Answer._make((*numbers, solved, target, dropout, design))


def pose(
    design: Design, size: Any, effect: Any, power: Any, alpha: Any, dropout: float | None
) -> PowerQuestion:
    """The arguments of `solve`, completed by what the design fixes and by the default alpha."""
    if not isinstance(design, Design):
        raise InputError(
            f'the first argument must be a design, such as ttest("two"), not {design!r}'
        )
    if design.effect is not None or design.size is not None:
        size, effect = _own(design, "size", size), _own(design, "effect", effect)
    unknown = UNKNOWNS.get((size is None, effect is None, power is None))
    if unknown is None or (unknown == "alpha" and alpha is not None):
        raise InputError(_what_to_give(design))
    if alpha is None and unknown != "alpha":
        alpha = DEFAULT_ALPHA
    if dropout is not None:
        dropout = share("`dropout`", dropout)
    return PowerQuestion._make((size, effect, power, alpha, unknown, design, dropout))


def _own(design: Design, name: str, given: Any) -> Any:
    own = getattr(design, name)
    if own is not None and given is not None:
        raise InputError(f"this design's own arguments fix its {name}, so do not give another")
    return given if own is None else own


def _what_to_give(design: Design) -> str:
    if design.size is not None:
        return "the size and effect are fixed, so give `alpha` to find the power, or else `power`"
    if design.effect is not None:
        return f"give `{design.size_name}` or `power` to find the other, or both to find alpha"
    names = f"`{design.size_name}`, `{design.effect_name}` and `power`"
    return f"give two of {names} to find the third, or all three to find alpha"
