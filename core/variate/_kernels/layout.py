"""Records that are C structs when the kernels are compiled, and plain classes when they are not.

A `@struct` NamedTuple holds a few named numbers. A `@struct` subclass of `Chunk` holds many
rows, one list for each field, so that the compiler can work on several rows at once, in the
lanes of a vector register. Compiled, it lives on the stack, and starts with no values in it.

tools/join_kernels.py writes the C declarations from the annotations.
"""

from types import GenericAlias
from typing import TypeVar

# Rows in a chunk; layout.pxd has the same number. The columns of the busiest loop then fit a 32 kB
# cache, and since it is no power of two, they do not compete for the same sets of that cache.
CHUNK = 200

Record = TypeVar("Record")


def struct(record: Record) -> Record:
    return record


class Chunk:
    """A field is a list of CHUNK values, a single number, or another `Chunk`."""

    def __init__(self) -> None:
        for name, kind in type(self).__annotations__.items():
            setattr(self, name, [0] * CHUNK if isinstance(kind, GenericAlias) else kind())
