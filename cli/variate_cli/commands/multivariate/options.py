"""The parameters of a Wishart law, as every command takes them."""

from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Option

from variate.errors import InputError
from variate_cli.framework.options import count_option
from variate_cli.input.limits import DIMENSION
from variate_cli.input.options import ReadOptions

if TYPE_CHECKING:
    from variate.scale import Scale

Df = Annotated[float, Option("--df", metavar="N", help="Degrees of freedom, above p - 1.")]
OptionalDf = Annotated[float | None, Option("--df", metavar="N", help="Degrees of freedom.")]
AllowSingular = Annotated[
    bool,
    Option("--allow-singular", help="Accept a whole df up to p - 1, or a semidefinite scale."),
]


class ScaleOptions(NamedTuple):
    """Three ways to give the scale, of which a command needs exactly one."""

    scale: Annotated[
        str | None, Option(metavar="M", help="The scale matrix: a file, - or '2,0.5;0.5,1'.")
    ] = None
    precision: Annotated[
        str | None, Option(metavar="M", help="The inverse of the scale, as in BUGS.")
    ] = None
    dim: Annotated[
        int | None,
        count_option("--dim", least=1, most=DIMENSION, help="Take the identity of this size."),
    ] = None

    def read(
        self, reading: ReadOptions, allow_singular: bool = False, jitter: float = 0.0
    ) -> "Scale":
        from variate.scale import as_scale, identity
        from variate_cli.input.shapes.matrix import read_matrix

        given = [f"--{name}" for name, value in self._asdict().items() if value is not None]
        if len(given) != 1:
            found = f", not {' and '.join(given)}" if given else ""
            raise InputError(f"give one of --scale, --precision and --dim{found}")
        if self.scale is not None:
            return read_matrix(self.scale, reading).as_scale(allow_singular, jitter)
        if self.precision is not None:
            precision = read_matrix(self.precision, reading).as_scale(allow_singular)
            return as_scale(precision.inverse(), jitter=jitter)
        return as_scale(identity(self.dim or 0), jitter=jitter)
