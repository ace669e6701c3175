"""An option's several values: a list such as 0.8,0.9, or a range such as 10:100:10."""

import math

from variate.errors import InputError

MOST_VALUES = 1_000_000


class Sweep(tuple[float, ...]):
    """A type of its own, because typer would take a plain sequence for a repeated option."""


def read_sweep(text: str, finite: bool = True) -> Sweep:
    """Whole numbers come back as integers. A range includes its end, and steps by 1 by default."""
    values: list[float] = []
    for part in text.split(","):
        values += _range(part) if ":" in part else [_number(part, finite)]
        if len(values) > MOST_VALUES:
            raise InputError(f"{text} has more than {MOST_VALUES:,} values")
    return Sweep(int(value) if value % 1 == 0 and abs(value) < 2**53 else value for value in values)


def _number(text: str, finite: bool = True) -> float:
    try:
        value = float.fromhex(text) if "0x" in text.lower() else float(text)
    except (ValueError, OverflowError):
        raise InputError(f"{text!r} is not a {'finite number' if finite else 'number'}") from None
    if finite and not math.isfinite(value):
        raise InputError(f"{text!r} is not a finite number")
    return value


def _range(text: str) -> list[float]:
    from decimal import Decimal  # So that 0.1:0.5:0.1 holds 0.3 and ends at 0.5.

    start, stop, *stated = (Decimal(repr(_number(part))) for part in text.split(":"))
    step = stated[0] if stated else Decimal(1)
    if len(stated) > 1 or step == 0 or (stop - start) / step < 0:
        raise InputError(f"{text} is not a range; write START:STOP:STEP, such as 10:100:10")
    if not stated and 0 < stop - start < 1:
        example = f"{text}:{(stop - start) / 4:f}"
        raise InputError(f"{text} is shorter than the usual step of 1; give one, as in {example}")
    steps = int((stop - start) / step)
    if steps >= MOST_VALUES:
        raise InputError(f"{text} has more than {MOST_VALUES:,} values")
    return [float(start + index * step) for index in range(steps + 1)]
