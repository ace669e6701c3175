"""The sanity check of an installation."""

from variate._random.streams import resolve_seed
from variate.validate import _gibbs_checks, _noncentral_checks, _scalar_checks, _wishart_checks
from variate.validate.verdict import Verdict

__all__ = ["validate_engine"]

DEFAULT_SEED = 1


def validate_engine(seed: int = DEFAULT_SEED) -> Verdict:
    """Stored values, identities and simulations, each with what it measured beside its limit.

    Parameters
    ----------
    seed : int
        For the simulations.

    Returns
    -------
    Verdict

    Examples
    --------
    >>> validate_engine()
    All checks passed.
    """
    seed = resolve_seed(seed)
    parts = _scalar_checks, _noncentral_checks, _wishart_checks, _gibbs_checks
    return Verdict(check for part in parts for check in part.checks(seed))
