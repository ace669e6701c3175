"""The library's exceptions.

A message names a parameter between backticks, as in `prior_df` or `method="shrink"`. The command
shows such a name as its option, so the library never has to know about flags.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

__all__ = ["InputError", "NoSolutionError", "VariateError"]

PARAMETER = re.compile(r"`([A-Za-z_][\w.]*)(?:=([^`]+))?`")


class VariateError(ValueError):
    """A request that cannot be answered.

    When the fault lies in one element of an array, `index` is its flat position, counted from 0,
    so that a caller who knows where the array came from can name the line instead.
    """

    def __init__(self, reason: str, index: int | None = None) -> None:
        super().__init__(reason if index is None else f"row {index + 1}: {reason}")
        self.reason = reason
        self.index = index

    def at_row(self, index: int | None) -> Self:
        """The same error, at this flat position of the caller's array.

        Parameters
        ----------
        index : int or None
            The position, counted from 0. None is an error about no one element.

        Returns
        -------
        VariateError

        Examples
        --------
        >>> from variate import InputError
        >>> print(InputError("df must be positive").at_row(2))
        row 3: df must be positive
        """
        return type(self)(self.reason, index)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The parameters that the message names, in order."""
        return tuple(dict.fromkeys(name for name, _ in PARAMETER.findall(self.reason)))


class InputError(VariateError):
    """The input is unusable. The command exits with 2."""


class NoSolutionError(VariateError):
    """The question is well posed but has no answer. The command exits with 1."""


class about:
    """Start the message of an InputError with the name of the input at fault.

    A class, because a generator would add a quarter to the time that a small scale's check takes.
    """

    def __init__(self, name: str) -> None:
        self.name = name

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, fault: BaseException | None, _trace: object) -> None:
        if isinstance(fault, InputError):
            raise InputError(f"{self.name}: {fault}") from None


@contextmanager
def at_row(index: int) -> Iterator[None]:
    """Make an error name this flat position, in place of any that it had."""
    try:
        yield
    except VariateError as error:
        raise error.at_row(index) from None


@contextmanager
def located(place: Callable[[int], str]) -> Iterator[None]:
    """Start an error's message with the `place` of its element, in place of the row's number."""
    try:
        yield
    except VariateError as error:
        raise type(error)(f"{place(error.index or 0)}{error.reason}") from error
