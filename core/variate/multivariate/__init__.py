"""The Wishart and inverse Wishart laws, behind `variate.wishart` and `variate.invwishart`."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def on_demand(
    namespace: dict[str, Any], **locations: str
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A module's `__getattr__` and `__dir__`, which import each "module:function" on first use.

    A process that only samples then never loads the rest.
    """

    def load(name: str) -> Any:
        if name not in locations:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        module, function = locations[name].split(":")
        namespace[name] = getattr(import_module(f"{__name__}.{module}"), function)
        return namespace[name]

    return load, lambda: list(namespace["__all__"])
