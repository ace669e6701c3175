"""Checks of matrices, draws, chains, another library's values, and this installation.

Each is a module, which loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["chains", "draws", "engine", "matrix", "repair", "values"]

if TYPE_CHECKING:
    from variate.validate import chains, draws, engine, matrix, repair, values
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.{name}")


def __dir__() -> list[str]:
    return __all__
