"""What goes to standard error: notes and errors."""

import sys
from contextlib import suppress

from variate_cli.output.flags import with_flags
from variate_cli.output.text import printable_lines


def note(message: str) -> None:
    # A closed or full standard error must not cost the result.
    with suppress(OSError):
        sys.stderr.write(printable_lines(with_flags(message)) + "\n")


def note_seed(given: int | None, used: int) -> None:
    """Report a generated seed, so that the run can be repeated."""
    if given is None:
        note(f"seed: {used}")
