"""Codes for a missing value, such as -9: those that the caller names, and those that we suspect."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from variate._support.arrays import Array
from variate._support.wording import counted, listed
from variate.tables._choices import names_in, required_columns, to_paste
from variate.tables._columns import DataError
from variate.tables._factors import Factor
from variate.tables._source import number_or_nan

# Codes such as -99.99, 999 and 777, which need less evidence than other values. The last pattern
# is for the fill values of scientific formats, such as 1e+36.
USUAL_CODES = re.compile(r"-9+(\.9+)?|-0\.999+|99+(\.9+)?|9+[78]|-?(777+|888+)|-?[\d.]+e\+3\d")
ALL_REAL = "NA"  # The code by which the caller says that no other is left.
SIBLINGS = 3  # Surveys tell kinds of gap apart by neighbouring codes: -9 to -6, or 96 to 99.
FEWEST_VALUES = 6  # In a shorter column, nothing stands apart.
FEWEST_UNUSUAL = 3  # Any other value must recur so often, to be taken for a code.
FEWEST_LEVELS = 10  # From which the other values' range means something.
# How many times the range of the others a value must lie from them, to be suspect.
FAR_IF_RECURRING_CODE, FAR_IF_LONE_CODE, FAR_IF_ANY_VALUE = 0.5, 2, 3
# Ratings that run up to these leave 9 free for a gap. Above the longer scale, it must also recur.
SHORT_SCALE, LONG_SCALE = 5, 7
GLANCED_ROWS = 200
WIDE_ROW = 1024  # NumPy reduces down the rows quickly only if they are about this long.


def split_codes(na: Any) -> list[tuple[Any, str]]:
    """Each code as text, beside its column, which is None if it holds for all."""
    if isinstance(na, Mapping):
        return [(name, code) for name, codes in na.items() for _, code in split_codes(codes)]
    entries = [na] if isinstance(na, int | float | np.number) else names_in(na)
    parts = [str(entry).strip().rpartition("=") for entry in entries]
    return [(name.strip() or None, code.strip()) for name, _, code in parts if code.strip()]


def word_codes(na: Any) -> list[str]:
    """The codes that are no numbers, which a reader must know if it is to parse the others."""
    return [code for _, code in split_codes(na) if math.isnan(number_or_nan(code))]


class MissingCodes:
    """Blanks the codes that the caller named, and counts them."""

    def __init__(self, na: Any, names: Sequence[str]) -> None:
        self.names = names
        self.words = word_codes(na)
        self.counts: Counter[tuple[int, str]] = Counter()
        self._codes = [
            (code, None if name is None else set(required_columns(names, [name])))
            for name, code in split_codes(na)
        ]

    def of(self, column: int) -> list[str]:
        return [code for code, columns in self._codes if columns is None or column in columns]

    def blanked(self, values: Array, columns: Sequence[int]) -> Array:
        """`values` with NaN for the codes. The caller's own array is never changed."""
        for code, _ in self._codes:
            if (matches := values == number_or_nan(code)).any():
                matches &= [code in self.of(column) for column in columns]
                for column, count in zip(columns, matches.sum(axis=0).tolist(), strict=True):
                    self.counts[column, code] += count
                values = np.where(matches, np.nan, values)
        return values

    def blanked_levels(self, factor: Factor, column: int) -> Factor:
        kept = list(factor.levels)
        for code in self.of(column):
            for level in [level for level in kept if _is_spelling_of(code, level)]:
                self.counts[column, code] += int((factor.codes == factor.levels.index(level)).sum())
                kept.remove(level)
        return factor if len(kept) == len(factor.levels) else factor.recoded(kept)

    def add_words(self, found: Mapping[tuple[int, str], int]) -> None:
        """Count the words that the table took for gaps, which it does in any column."""
        for (column, word), count in found.items():
            if word not in self.of(column):
                advice = to_paste("na", [f"{self.names[column]}={word}"])
                raise DataError(f"the column {self.names[column]} holds '{word}' too; add {advice}")
            self.counts[column, word] += count

    def notes(self) -> list[str]:
        notes = []
        for code in dict.fromkeys(code for code, _ in self._codes if code != ALL_REAL):
            found = [
                f"{counted(count, 'value')} in {self.names[column]}"
                for (column, other), count in sorted(self.counts.items())
                if other == code and count
            ]
            notes.append(f"the code {code} blanked {listed(found, 30) or 'no value'}")
        return notes

    def refuse_others(self, values: Array, columns: Sequence[int], start: int) -> None:
        """Stop at an infinite value, or a suspect code. `start` rows came before these."""
        extremes = column_extremes(values)
        if np.isinf(extremes).any():
            row, place = np.argwhere(np.isinf(values))[0].tolist()
            found = f"column {self.names[columns[place]]} holds {values[row, place]}"
            advice = to_paste("na", [str(values[row, place])])
            raise DataError(f"{found}; mark it as missing with {advice}", start + row)
        suspects: dict[float, list[int]] = {}
        for place, extreme in _possible_codes(values, extremes):
            if ALL_REAL not in self.of(columns[place]):
                for code in _codes_at(extreme, values[:, place]):
                    suspects.setdefault(code, []).append(place)
        if suspects:
            raise _question(suspects, values, [self.names[column] for column in columns])


def column_extremes(values: Array) -> Array:
    """Each column's least and greatest value, as two rows. NaN where it has none."""
    rows, width = values.shape
    fold = WIDE_ROW // width if width else 0
    if values.flags.c_contiguous and fold > 1 and rows > 2 * fold:
        folded = values[: rows - rows % fold].reshape(-1, fold * width)
        parts = [end.reduce(folded).reshape(fold, width) for end in (np.fmin, np.fmax)]
        values = np.vstack([*parts, values[-fold:]])
    return np.array([np.fmin.reduce(values), np.fmax.reduce(values)])


def _is_spelling_of(code: str, level: str) -> bool:
    return level.lower() == code.lower() or number_or_nan(level) == number_or_nan(code)


def _possible_codes(values: Array, extremes: Array) -> Iterator[tuple[int, float]]:
    """The extremes that a glance cannot clear, each with its column."""
    # Codes are whole, or end in nines. Few extremes of a continuous column come close to either.
    sizes = np.abs(extremes)
    ends, places = np.nonzero((np.ceil(sizes) - sizes < 0.1001) & (sizes > 0))
    if len(values) < FEWEST_VALUES or not len(places):
        return
    candidates = extremes[ends, places]
    is_whole = candidates == np.floor(candidates)
    is_far = np.zeros(len(places), bool)
    if is_whole.any():
        # Any other value must have all the rest in the far part of the range, and those must vary.
        shares = np.abs(values[:GLANCED_ROWS, places] - candidates)
        shares /= np.fmax(extremes[1] - extremes[0], 1)[places]
        is_near = (shares > 0) & (shares <= FAR_IF_ANY_VALUE / (1 + FAR_IF_ANY_VALUE))
        is_far = is_whole & ~is_near.any(axis=0) & ((shares > 0) & (shares < 1)).any(axis=0)
    found = zip(ends.tolist(), places.tolist(), candidates.tolist(), is_far.tolist(), strict=True)
    for end, place, code, far in found:
        if far or code == -1 or (code == 9 and end == 1) or _is_usual(code):
            yield place, code


def _is_usual(code: float) -> bool:
    return bool(USUAL_CODES.fullmatch(f"{code:.10g}"))


def _codes_at(extreme: float, column: Array) -> list[float]:
    """The extreme value with any siblings, if they stand apart from the rest as codes do."""
    is_usual = _is_usual(extreme)
    distances = np.abs(column - extreme)
    if _stands_apart(extreme, is_usual, distances == 0, distances):
        return [extreme]
    if not is_usual:
        return []
    siblings = distances <= SIBLINGS
    codes = sorted(set(column[siblings].tolist()))
    are_codes = len(codes) > 1 and all(code.is_integer() for code in codes)
    return codes if are_codes and _stands_apart(extreme, True, siblings, distances) else []


def _stands_apart(code: float, is_usual: bool, is_code: Any, distances: Array) -> bool:
    """`distances` are those of the column's values from the code, which is its extreme."""
    count, others = np.count_nonzero(is_code), distances[(distances > 0) & ~is_code]
    if len(others) < 2:
        return False
    if code == 9 and _tops_a_scale(code - others, int(count)):
        return True
    if not is_usual and count < FEWEST_UNUSUAL:
        return False
    nearest, span = others.min(), np.ptp(others)
    gap = nearest - distances[is_code].max()
    is_only_negative = code < 0 and nearest >= -code
    if is_only_negative and is_usual:
        return True
    if is_only_negative and code == -1:  # Unless it is one step of a scale through zero.
        return bool(nearest > 1 or (others % 1).any()) and _has_many_levels(others)
    if not _has_many_levels(others):
        return is_usual and bool(gap > max(span, abs(code) / 2))
    if not is_usual:
        return bool(gap > FAR_IF_ANY_VALUE * span)
    return bool(gap > (FAR_IF_RECURRING_CODE if count > 1 else FAR_IF_LONE_CODE) * span)


def _tops_a_scale(others: Array, nines: int) -> bool:
    """Whether the other values are ratings whose top is well used, unlike the tail of counts."""
    top = others.max()
    highest = LONG_SCALE if nines >= FEWEST_UNUSUAL else SHORT_SCALE
    is_scale = others.min() >= 0 and top <= highest and not (others % 1).any()
    return bool(is_scale and np.count_nonzero(others == top) > max(2 * nines, len(others) / 20))


def _has_many_levels(values: Array) -> bool:
    return len(set(values[:1000].tolist())) >= FEWEST_LEVELS


def _question(suspects: Mapping[float, list[int]], values: Array, names: list[str]) -> DataError:
    """The advice names a code's columns, if it is also an ordinary value of another."""
    findings, entries = [], []
    for code, places in suspects.items():
        spelling, own = f"{code:.10g}", [names[place] for place in places]
        if float(spelling) != code:  # Such as a fill value that was stored in single precision.
            spelling = repr(code)
        findings.append(f"in column{'s' if own[1:] else ''} {listed(own)}, {spelling}")
        is_elsewhere = np.delete(values == code, places, axis=1).any()
        entries += [f"{name}={spelling}" for name in own] if is_elsewhere else [spelling]
    return DataError(
        f"{', and '.join(findings)} lies far from all other values. If it means missing, add "
        f'{to_paste("na", entries)}; if not, add `na="{ALL_REAL}"`'
    )
