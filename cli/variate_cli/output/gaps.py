"""The cells of a grid that have no answer. They are left empty, and the command exits with 1."""

from variate_cli.output.console import note

MOST_REASONS = 10  # Any further cells are only counted.


class Gaps:
    def __init__(self) -> None:
        self.count = 0
        self._reasons: list[str] = []

    @property
    def wants_reasons(self) -> bool:
        return len(self._reasons) < MOST_REASONS

    def add(self, reason: str) -> None:
        """`reason` starts with the cell's place, such as "df = 2: "."""
        self.count += 1
        if self.wants_reasons:
            self._reasons.append(reason)

    def report(self, cells: int) -> None:
        for reason in self._reasons:
            note(f"error: {reason}")
        if self.count:
            outcome = "has no answer, and is" if self.count == 1 else "have no answer, and are"
            note(f"error: {self.count:,} of {cells:,} rows {outcome} left empty")
