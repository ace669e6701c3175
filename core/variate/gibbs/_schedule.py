"""How long the chains run, and which of their sweeps are kept."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypedDict

from variate._random.streams import resolve_seed
from variate._support.arguments import whole_number
from variate._support.parallel import thread_count
from variate._support.wording import counted
from variate.errors import InputError

DEFAULT_DRAWS = 2000
DEFAULT_CHAINS = 4
DEFAULT_BURN_IN = 500
MOST_CHAINS = 1000
MOST_VALUES = 500_000_000  # All the kept draws are held in memory, at 8 bytes each.
SUMMARY_ROOM = 3  # Ranking one variable's draws takes as much memory as this many variables.
BURN_IN_KEPT = 250  # At most this many evenly spaced sweeps, to show in a trace.


class Sampling(TypedDict, total=False):
    """The keywords that every sampler takes.

    Parameters
    ----------
    n : int, default 2000
        The number of draws to keep from each chain.
    chains : int, default 4
    burn_in : int, optional
        The number of sweeps to drop first. By default 500, or none if the draws are independent.
    thin : int, default 1
        Keep the last of every `thin` sweeps.
    seed : int, optional
        Fixes the draws. By default one is generated, and kept as the run's `seed`.
    threads : int, optional
        By default every usable CPU. The draws do not depend on it.
    variables : str or sequence of str, optional
        The variables that the run's `summary` shows: names, such as "Sigma" or "mu[Wind]", or
        patterns in which * stands for any text. Every variable is still drawn and checked.
    progress : callable, optional
        Called now and then with the share of the work that has just been done.

    Examples
    --------
    >>> from variate import gibbs
    >>> gibbs.normal(1.0, **Sampling(n=100, chains=2)).draws.shape
    (2, 100, 1)
    """

    n: int
    chains: int
    burn_in: int | None
    thin: int
    seed: int | None
    threads: int | None
    variables: str | Sequence[str] | None
    progress: Callable[[float], None]


class Schedule(NamedTuple):
    n: int
    chains: int
    burn_in: int
    thin: int
    seed: int
    threads: int

    @property
    def kept(self) -> range:
        """The sweeps that are kept, counted from 0."""
        return range(self.burn_in + self.thin - 1, self.burn_in + self.n * self.thin, self.thin)

    @property
    def warm_up(self) -> range:
        """The sweeps of the burn-in that are kept for a trace."""
        return range(0, self.burn_in, -(-self.burn_in // BURN_IN_KEPT) or 1)


def make_schedule(sampling: Sampling, variables: int, direct: bool = False) -> Schedule:
    """Check `sampling` and fill in its defaults. Direct draws need no burn-in."""
    if unknown := sampling.keys() - Sampling.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    burn_in = sampling.get("burn_in")
    if burn_in is None:
        burn_in = 0 if direct else DEFAULT_BURN_IN
    schedule = Schedule(
        whole_number("`n`", sampling.get("n", DEFAULT_DRAWS), 1),
        whole_number("`chains`", sampling.get("chains", DEFAULT_CHAINS), 1, MOST_CHAINS),
        whole_number("`burn_in`", burn_in),
        whole_number("`thin`", sampling.get("thin", 1), 1),
        resolve_seed(sampling.get("seed")),
        thread_count(sampling.get("threads")),
    )
    if schedule.kept.stop >= 2**63:
        raise InputError(f"{schedule.kept.stop:,} sweeps are too many; lower `thin` or `burn_in`")
    room = MOST_VALUES // (schedule.chains * (variables + SUMMARY_ROOM)) - len(schedule.warm_up)
    if schedule.n > room:
        remedy = f"lower `n` to {room} or less" if room > 0 else "use fewer chains or columns"
        raise InputError(
            f"{schedule.chains} x {schedule.n:,} draws of {counted(variables, 'variable')}, with "
            f"room to summarise them, are past the limit of {MOST_VALUES * 8e-9:g} GB; {remedy}"
        )
    return schedule
