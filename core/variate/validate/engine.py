"""The sanity check of an installation."""

from variate._random.streams import resolve_seed
from variate.validate import _gibbs_checks, _noncentral_checks, _scalar_checks, _wishart_checks
from variate.validate._verdict import Check

__all__ = ["validate_engine"]

DEFAULT_SEED = 1


def validate_engine(seed: int = DEFAULT_SEED) -> list[Check]:
    """Stored values, identities and simulations, each with what it measured beside its limit.

    Parameters
    ----------
    seed : int
        For the simulations.

    Returns
    -------
    list of Check
        Each has a `name`, whether it is `ok`, and a `detail`.

    Examples
    --------
    >>> all(check.ok for check in validate_engine())
    True
    """
    seed = resolve_seed(seed)
    parts = _scalar_checks, _noncentral_checks, _wishart_checks, _gibbs_checks
    return [check for part in parts for check in part.checks(seed)]
