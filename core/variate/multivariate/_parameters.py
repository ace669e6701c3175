"""How a law describes its parameters, for broadcasting and for the options of its commands."""

from typing import Literal, NamedTuple

Kind = Literal[
    "number",  # A real number.
    "size",  # The dimension.
    "switch",  # True or false.
    "scale",  # The matrix that gives the law its variables. A `precision` may stand for it.
    "in place of the scale",  # Another matrix, from which the law works out its scale.
    "semidefinite",  # A second matrix of the same variables.
    "vector",  # A value for each variable.
    "weights",  # Rows of such values.
]

# How many axes one value has. A value with more is an array of them. Other kinds do not broadcast.
AXES = {"number": 0, "vector": 1, "scale": 2, "in place of the scale": 2, "semidefinite": 2}


class LawParameter(NamedTuple):
    """One argument of a law's constructor. A law lists them in the constructor's order."""

    name: str
    kind: Kind
    help: str = ""
    example: str | None = None  # As typed in the command's help. None marks an optional parameter.
    has_density: bool = True  # False if the law has no `logpdf` once this is given.
    precision_help: str = ""  # For a scale, what more to say of the option for its inverse.


SCALE = LawParameter("scale", "scale", "The scale matrix", "'2,0.5;0.5,1'")
DIM = LawParameter("dim", "size", "The number of rows and of columns, p.", "3")
MEAN_MATRIX = LawParameter(
    "mean", "in place of the scale", "Take the law whose mean is this matrix."
)
COMPLEX = LawParameter("complex", "switch", "Take the complex law. A complex matrix implies it.")
JITTER = LawParameter("jitter", "number", "Add this to the scale's diagonal.")
PROJECT = LawParameter("project", "weights", "Take the law of C W C', for this C with p columns.")


def degrees_of_freedom(name: str, example: str, of: str = "") -> LawParameter:
    return LawParameter(name, "number", f"Degrees of freedom{of}, above p - 1.", example)
