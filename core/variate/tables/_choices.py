"""What the caller says about a table, and how the columns that they name are found."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, TypeAlias, TypedDict

from variate._support.labels import folded
from variate._support.wording import listed
from variate.errors import InputError
from variate.tables._columns import DataError

Names: TypeAlias = str | int | Sequence[str | int] | None
Code: TypeAlias = str | float


class Choices(TypedDict, total=False):
    """The keywords by which every function that takes data is told what the table means.

    Columns are given as a list of names or positions, or as names between commas. In a name, `*`
    stands for any characters and `?` for one.

    Attributes
    ----------
    columns : names
        The columns to use, in this order. None of them is taken for an identifier.
    exclude : names
        Columns to leave out.
    factors, numeric : names
        Columns of numbers that are codes of categories, and columns that are measurements.
    na : code, list of codes, or mapping from a column to its codes
        What else marks a missing value, such as -9 or "income=99". The code "NA" says that the
        remaining values are real.
    date_format : str
        How text dates are written, as for `strptime`. With "none", rows keep their order.
    prices : bool
        Whether the columns are prices, to be turned into log returns.
    trust_prices : bool
        A jump, a frozen price or an old last price is real.
    trust_rows : bool
        Each row is an independent observation, even if it looks like a total, a row of a matrix
        or another visit of the same subject.
    """

    columns: Names
    exclude: Names
    factors: Names
    numeric: Names
    na: Code | Sequence[Code] | Mapping[str, Code | Sequence[Code]] | None
    date_format: str | None
    prices: bool | None
    trust_prices: bool
    trust_rows: bool


def check_keywords(choices: Mapping[str, Any]) -> None:
    """Python itself lets any keyword into `**choices`."""
    if unknown := choices.keys() - Choices.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def names_in(given: Any, names: Sequence[str] = ()) -> list[Any]:
    """The entries of a list, or of names between commas. One of the table's `names` stays whole."""
    if given is None:
        return []
    if not isinstance(given, str):
        return [given] if isinstance(given, Integral) else list(given)
    if given in names:
        return [given]
    rows = csv.reader(given.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row]


def by_position(given: Any, names: Sequence[str]) -> Any:
    """Where columns only have numbers from 1 for names, an integer is still a position from 0."""
    if given is None or isinstance(given, str):
        return given

    def name_of(entry: Any) -> Any:
        is_position = isinstance(entry, Integral) and -len(names) <= int(entry) < len(names)
        return names[entry] if is_position else entry

    return list(map(name_of, names_in(given)))


def find_column(names: Sequence[str], name: str) -> int | None:
    """The column of that name; failing that, with letter case and spaces ignored."""
    for key in (str, folded):
        wanted = key(name)
        found = [column for column, other in enumerate(names) if key(other) == wanted]
        if len(found) > 1:
            raise DataError(f"{len(found)} columns are named {name}; keep one")
        if found:
            return found[0]
    return None


def is_pattern(name: object) -> bool:
    return isinstance(name, str) and ("*" in name or "?" in name)


def matching_columns(names: Sequence[str], name: Any) -> list[int]:
    """The column that has this name or this position, or else those that fit it as a pattern."""
    if (found := find_column(names, str(name))) is not None:
        return [found]
    if isinstance(name, Integral) and -len(names) <= int(name) < len(names):
        return [int(name) % len(names)]
    if not is_pattern(name):
        return []
    pattern = re.compile(re.escape(folded(name)).replace(r"\*", ".*").replace(r"\?", "."))
    return [column for column, other in enumerate(names) if pattern.fullmatch(folded(other))]


def required_columns(names: Sequence[str], given: Any) -> list[int]:
    """The columns that `given` names, each once. A name that fits none is an error."""
    if given is None:
        return []
    entries = names_in(given, names)
    refuse_repeats(entries)
    columns = []
    for name in entries:
        if not (found := matching_columns(names, name)):
            raise no_column(name, names)
        columns += found
    return list(dict.fromkeys(columns))


def refuse_repeats(entries: Iterable[Any]) -> None:
    if twice := [str(name) for name, count in Counter(entries).items() if count > 1]:
        raise InputError(f"{listed(twice)} can be named only once")


def no_column(name: object, names: Sequence[str]) -> DataError:
    return DataError(f"there is no column {name}; the columns are {listed(names)}")


def to_paste(keyword: str, names: Iterable[str]) -> str:
    """The keyword with these names as its value. A character that would split a name becomes ?."""
    value = ",".join(re.sub("[,`'\"\\\\\n]", "?", name) for name in names)
    return f'`{keyword}="{value}"`'
