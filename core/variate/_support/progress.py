"""How far a long job has come. The library only counts; the command shows the count."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Task:
    """A job of `total` units, of which `done` are finished. None is a total that is not known."""

    def __init__(self, unit: str, total: float | None) -> None:
        self.unit = unit
        self.total = total
        self.done = 0.0

    def advance(self, amount: float) -> None:
        self.done += amount


_under_way: list[Task] = []


@contextmanager
def tracked(unit: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Gives `advance(amount)`, to call as the units of a job, such as "rows", are finished."""
    task = Task(unit, total)
    _under_way.append(task)
    try:
        yield task.advance
    finally:
        _under_way.remove(task)


def outermost_task() -> Task | None:
    """The job that the others under way are part of. One that has not moved yields to a part."""
    tasks = _under_way.copy()
    return next((task for task in tasks if task.done), tasks[0] if tasks else None)
