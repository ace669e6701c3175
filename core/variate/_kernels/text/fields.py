"""Cut delimited text into cells, and convert those that are plain decimal numbers."""

from typing import Final

from variate._kernels.libm import nan
from variate._kernels.text.decimals import LARGEST_POWER, nearest_double
from variate._support.arrays import Array, Indices

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

TAB: Final = 9
LINE_FEED: Final = 10
BLANK: Final = 32
QUOTE: Final = 34
HASH: Final = 35
PLUS_SIGN: Final = 43
MINUS_SIGN: Final = 45
DIGIT_ZERO: Final = 48
LETTER_E: Final = 101


def read_fields(
    text: bytes,
    delimiter: int,
    point: int,
    slots: Indices,
    powers: Array,
    out: Array,
    others: Indices,
) -> int:
    """Put column c of each line into `out[line, slots[c]]`, unless that slot is negative.

    An empty cell is NaN. For any other that is no plain number, and for all if `point` is 0, a row
    of `others` gets its flat index in `out` and its two ends in `text`. Returns how many those are,
    or -1 unless every line is one full row of data. A blank as the `delimiter` stands for any run.
    """
    size = len(text)
    if out.shape[0] * out.shape[1] > others.shape[0] or size == 0 or text[size - 1] != LINE_FEED:
        raise ValueError("the text must end its last line, and `others` hold every cell")
    at = count = 0
    width: int = slots.shape[0]
    spaced = delimiter == BLANK
    with cython.nogil:
        for row in range(out.shape[0]):
            if at == size:
                return -1
            filled = False
            for column in range(width):
                while text[at] == BLANK or (spaced and text[at] == TAB):
                    at += 1
                start, slot = at, slots[column]
                if column == 0 and text[at] == HASH:
                    return -1
                if slot >= 0 and point:
                    at = _number_cell(text, at, delimiter, point, powers, out, row, slot)
                if at > start:
                    filled = True
                else:
                    at = _end_of_cell(text, at, delimiter)
                    if at < 0 or (spaced and at == start):
                        return -1
                    filled = filled or _holds_a_word(text, start, at)
                    if slot >= 0:
                        out[row, slot] = nan
                        if at > start:
                            others[count, 0] = row * out.shape[1] + slot
                            others[count, 1], others[count, 2] = start, at
                            count += 1
                while spaced and column == width - 1 and (text[at] == BLANK or text[at] == TAB):
                    at += 1
                if (text[at] == LINE_FEED) != (column == width - 1):
                    return -1
                at += 1
            if not filled:
                return -1
    return count


def _ends_cell(byte: int, delimiter: int) -> bool:
    return byte in (delimiter, LINE_FEED) or (byte == TAB and delimiter == BLANK)


def _end_of_cell(text: bytes, at: int, delimiter: int) -> int:
    """-1 if a quoted cell goes on into the next line."""
    while text[at] == QUOTE:  # A doubled mark closes the quotation and opens it again.
        at += 1
        while text[at] != QUOTE:
            if text[at] == LINE_FEED:
                return -1
            at += 1
        at += 1
    while not _ends_cell(text[at], delimiter):
        at += 1
    return at


def _holds_a_word(text: bytes, at: int, stop: int) -> bool:
    """Whether there is a letter or a digit, which a blank row and a rule lack."""
    while at < stop and not (0 <= text[at] - DIGIT_ZERO <= 9 or 97 <= text[at] | 32 <= 122):
        at += 1
    return at < stop


def _number_cell(
    text: bytes,
    start: int,
    delimiter: int,
    point: int,
    powers: Array,
    out: Array,
    row: int,
    slot: int,
) -> int:
    """Store the number that fills the cell at `start`, and give its end; or else give `start`."""
    quoted = text[start] == QUOTE
    at = start + quoted
    negative = text[at] == MINUS_SIGN
    at += negative
    number, whole, exponent = at, 0, 0
    while text[at] == DIGIT_ZERO:
        at += 1
    first = at
    while 0 <= text[at] - DIGIT_ZERO <= 9:
        whole = 10 * whole + (text[at] - DIGIT_ZERO)
        at += 1
    digits, shown = at - first, at > number
    if text[at] == point and (quoted or point != delimiter):
        at += 1
        fraction = at
        while digits == 0 and text[at] == DIGIT_ZERO:
            at += 1
        first = at
        while 0 <= text[at] - DIGIT_ZERO <= 9:
            whole = 10 * whole + (text[at] - DIGIT_ZERO)
            at += 1
        exponent, digits, shown = fraction - at, digits + at - first, shown or at > fraction
    if text[at] | 32 == LETTER_E:
        sign = -1 if text[at + 1] == MINUS_SIGN else 1
        at += 1 + (sign < 0 or text[at + 1] == PLUS_SIGN)
        first, power = at, 0
        while 0 <= text[at] - DIGIT_ZERO <= 9 and power < 1000:
            power = 10 * power + (text[at] - DIGIT_ZERO)
            at += 1
        if at == first:
            return start
        exponent += sign * power
    if quoted and text[at] != QUOTE:
        return start
    at += quoted
    fits = digits <= 19 and -LARGEST_POWER <= exponent <= LARGEST_POWER  # 64 bits hold 19 digits.
    if not (shown and fits and _ends_cell(text[at], delimiter)):
        return start
    value = nearest_double(whole, exponent, powers)
    out[row, slot] = -value if negative else value
    return at if value >= 0 else start
