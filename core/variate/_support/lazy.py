"""Packages whose names load on first use, so that a short call pays only for what it needs."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module


def lazy_names(
    package: str, defined: Mapping[str, Sequence[str]], modules: Sequence[str] = ()
) -> tuple[Callable[[str], object], Callable[[], list[str]], list[str]]:
    """A package's `__getattr__`, `__dir__` and `__all__`.

    `defined` maps a module, named from within the package, to the public names that it defines.
    `modules` are public themselves. Call this in the `else` of an `if TYPE_CHECKING` that imports
    the same names, so that a type checker sees those and no others.
    """
    homes = {name: module for module, names in defined.items() for name in names}
    public = sorted([*homes, *modules])

    def load(name: str) -> object:
        if name in modules:
            return import_module(f"{package}.{name}")
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(import_module(f"{package}.{homes[name]}"), name)
        setattr(sys.modules[package], name, value)  # Later uses are then plain lookups.
        return value

    return load, public.copy, public.copy()
