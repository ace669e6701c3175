"""`validate engine`."""

from typing import Annotated

import variate
from variate._kernels import compiled
from variate.validate.engine import DEFAULT_SEED, validate_engine
from variate_cli.framework.options import count_option
from variate_cli.output.results import Validation


def engine(
    seed: Annotated[int, count_option("--seed", help="For the simulations.")] = DEFAULT_SEED,
) -> Validation:
    """Check this installation: stored values, identities and simulations.

    Example: variate validate engine
    """
    kernels = "compiled" if compiled() else "uncompiled"
    fields = {"version": variate.__version__, "kernels": kernels, "seed": seed}
    subject = f"variate {variate.__version__} ({kernels} kernels)"
    return Validation(subject, validate_engine(seed).checks, fields)
