"""A column that looks like an option, but would be passed over for that option's default."""

import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from variate.errors import InputError

if TYPE_CHECKING:
    from variate_cli.input.table import InputTable

LEAST_FOR_A_TYPO = 3  # Among shorter names, one letter makes another word: id and sd.

# What other programs and papers call an option, in lower case and without marks between words.
OTHER_SPELLINGS = {
    "level": r"(conf(idence)?|ci)(level|lvl)|conf(idence)?|lvl",
    "n2": r"nn2|n2i|nb|size2|n(group)?2|group2n|n(control|ctrl|con|c|placebo)|controln",
    "df": r"dof|dfs|degreesoffreedom",
    "ncp": r"noncentrality|lambdas",
    "sd": r"sigma|std|stdev",
}


def refuse_misspelt(
    table: "InputTable", defaulted: Sequence[str], used: Collection[int | None], remedy: str = ""
) -> None:
    """Stop at a column that is not `used`, and looks like an option that took its default."""
    for place, column in enumerate(table.columns):
        for name in defaulted:
            if place not in used and _looks_like(column, name):
                raise InputError(
                    f"{table.name}: the column {column} looks like {name}, but would not be used; "
                    f"rename it to {name} or, if it is something else, "
                    f"{remedy or f'give --{name}'}"
                )


def _looks_like(column: str, name: str) -> bool:
    word = re.sub(r"[\W_]", "", column.casefold())
    if word == name or re.fullmatch(OTHER_SPELLINGS.get(name, name), word):
        return True
    return len(name) >= LEAST_FOR_A_TYPO and _differ_by_one_slip(word, name)


def _differ_by_one_slip(word: str, name: str) -> bool:
    """A letter added, left out, changed or moved: the two agree once each loses at most one."""

    def shortened(text: str) -> set[str]:
        return {text[:place] + text[place + 1 :] for place in range(len(text) + 1)}

    return not shortened(word).isdisjoint(shortened(name))
