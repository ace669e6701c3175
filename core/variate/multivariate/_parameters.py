"""How a law describes its parameters, for broadcasting and for the options of its commands."""

from typing import Literal, NamedTuple

# number: a real number. size: the dimension. switch: true or false. scale: the matrix that gives
# the law its variables. semidefinite: a second such matrix. vector: a value for each variable.
# weights: rows of such values.
Kind = Literal["number", "size", "switch", "scale", "semidefinite", "vector", "weights"]

# How many axes one value has. A value with more is an array of them. Other kinds do not broadcast.
AXES = {"number": 0, "vector": 1, "scale": 2, "semidefinite": 2}


class LawParameter(NamedTuple):
    """One argument of a law's constructor. A law lists them in the constructor's order."""

    name: str
    kind: Kind
    help: str = ""
    example: str | None = None  # As typed in the command's help. None marks an optional parameter.
    has_density: bool = True  # False if the law has no `logpdf` once this is given.


SCALE = LawParameter("scale", "scale", "The scale matrix", "'2,0.5;0.5,1'")
DIM = LawParameter("dim", "size", "The number of rows and of columns, p.", "3")
JITTER = LawParameter("jitter", "number", "Add this to the scale's diagonal.")
PROJECT = LawParameter("project", "weights", "Take the law of C W C', for this C with p columns.")


def degrees_of_freedom(name: str, example: str, of: str = "") -> LawParameter:
    return LawParameter(name, "number", f"Degrees of freedom{of}, above p - 1.", example)
