"""One report on several subjects."""

from collections.abc import Iterator, Sequence

from variate._support.wording import counted, listed
from variate_cli.output.results import Record, Section, Table, Validation


class CombinedValidation(Validation):
    """The checks of several files, each under its file's name."""

    def __init__(self, parts: Sequence[Validation], has_unreadable: bool) -> None:
        super().__init__(counted(len(parts), "file"), [c for part in parts for c in part.checks])
        self.parts = parts
        self.failure_status = 2 if has_unreadable else 1
        self.records = self._records
        self.view = self._view
        files = [{"file": part.subject, **part.document} for part in parts]
        self.document = {"ok": self.ok, "checks": self._records(), "files": files}

    def _records(self) -> list[Record]:
        return [
            {"file": part.subject, **check._asdict()}
            for part in self.parts
            for check in part.checks
        ]

    def _view(self) -> Iterator[Section]:
        """A line for each file that passes, and one for each check that fails."""
        rows: list[tuple[bool, str, str]] = []
        for part in self.parts:
            failures = [f"{check.name}: {check.detail}" for check in part.checks if not check.ok]
            details = failures or [f"all {len(part.checks)} checks"]
            rows += [(part.ok, part.subject, detail) for detail in details]
        yield Table([], rows)
        failed = [part.subject for part in self.parts if not part.ok]
        if failed:
            yield f"{len(failed)} of {self.subject} failed: {listed(failed)}."
        else:
            yield "All checks passed."
