"""The way into the laws of the extreme roots, for one row or for many.

`error_df` is infinite for one Wishart matrix. ensemble.py defines the other symbols.
"""

from typing import Final

from variate._kernels.libm import inf, isinf, isnan
from variate._kernels.linalg.shapes import require_shapes
from variate._kernels.mixture.chi_families import Beta, ChiSquare
from variate._kernels.mixture.family import Family
from variate._kernels.mixture.verbs import CDF, PDF, SF, evaluate
from variate._kernels.roots.cut_weight import CutWeight
from variate._kernels.roots.ensemble import Ensemble, RootTail, log_sigma
from variate._kernels.roots.large_gap import large_gap_tail
from variate._kernels.roots.small_gap import small_gap_tail
from variate._support.arrays import Array

try:
    import cython
except ImportError:
    from variate._kernels import uncompiled as cython

LOG_OF_TWO: Final = 0.6931471805599453
ROOTS_WORTH_A_THREAD: Final = 200  # With fewer, handing over Python's lock costs more.


def count_roots(dim: float, df: float) -> tuple[int, float]:
    """The size and `first`. With fewer df than dimensions, the roots are those of the transpose."""
    fewer, more = (df, dim) if df <= dim - 1 else (dim, df)
    size = int(fewer)
    return size, more - (fewer - 1)


class ExtremeRoots:
    """The law of the root at one end of the spectrum. Threads may share it."""

    def __init__(self, is_pair: bool, is_largest: bool, is_complex: bool) -> None:
        self.family: Family = Beta() if is_pair else ChiSquare()
        self.side, self.is_complex = 1.0 if is_largest else -1.0, is_complex

    def tail(self, x: float, dim: float, df: float, error_df: float) -> tuple[bool, float, float]:
        """Inside the support: (upper, the log of that tail, the log of the density)."""
        roots = self._ensemble(dim, df, error_df)
        if roots.size < ROOTS_WORTH_A_THREAD:
            found = self._unless_small_gap(x, roots)
        else:
            with cython.nogil:
                found = self._unless_small_gap(x, roots)
        if isnan(found.log_tail):
            weight = CutWeight(roots.size)
            with cython.nogil:
                found = self._small_gap(x, roots, weight)
        return self._is_upper(found), found.log_tail, found.log_density

    def tails(self, x: Array, dim: Array, df: Array, error_df: Array, out: Array) -> None:
        """The same for columns of one length, into the three rows of `out`."""
        count, most_roots = out.shape[1], 1
        require_shapes(x.shape[0] == dim.shape[0] == df.shape[0] == error_df.shape[0] == count)
        require_shapes(out.shape[0] == 3)
        for i in range(count):
            most_roots = max(most_roots, count_roots(dim[i], df[i])[0])
        weight = CutWeight(most_roots)
        with cython.nogil:
            for i in range(count):
                # Uncompiled, NumPy's own scalars would be slow, and would warn on overflow.
                roots = self._ensemble(float(dim[i]), float(df[i]), float(error_df[i]))
                found = self._unless_small_gap(float(x[i]), roots)
                if isnan(found.log_tail):
                    found = self._small_gap(float(x[i]), roots, weight)
                out[0, i] = self._is_upper(found)
                out[1, i], out[2, i] = found.log_tail, found.log_density

    def _ensemble(self, dim: float, df: float, error_df: float) -> Ensemble:
        size, first = count_roots(dim, df)
        return Ensemble(size, first, error_df - (dim - 1), self.side, self.is_complex)

    def _unless_small_gap(self, x: float, roots: Ensemble) -> RootTail:
        beyond, within = (SF, CDF) if self.side > 0 else (CDF, SF)
        if roots.size == 1:
            squared = self.is_complex
            log_density = self._one_root(PDF, x, roots, squared)
            log_tail = self._one_root(beyond, x, roots, squared)
            if log_tail < -LOG_OF_TWO:
                return RootTail(False, log_tail, log_density)
            return RootTail(True, self._one_root(within, x, roots, squared), log_density)
        log_front = self._one_root(PDF, x, roots, False) + log_sigma(x, roots.second)
        log_beyond = -inf if self.is_complex else self._one_root(beyond, x, roots, False)
        log_cut = self._one_root(beyond, x, roots, True)
        return large_gap_tail(x, roots, log_front, log_beyond, log_cut)

    def _small_gap(self, x: float, roots: Ensemble, weight: CutWeight) -> RootTail:
        log_eta = self._one_root(CDF if self.side > 0 else SF, x, roots, True)
        return small_gap_tail(x, roots, weight, log_eta)

    def _one_root(self, verb: int, x: float, roots: Ensemble, squared: bool) -> float:
        """The log of a verb of w, or of ρ if `squared`, which has twice the degrees of freedom."""
        first, second = roots.first, roots.second
        if not isinf(second):
            share = 1.0 if squared else 0.5
            return evaluate(self.family, verb, x, share * first, share * second, 0.0, True)
        if not squared:
            return evaluate(self.family, verb, x, first, first, 0.0, True)
        logarithm = evaluate(self.family, verb, 2 * x, 2 * first, 2 * first, 0.0, True)
        return logarithm + LOG_OF_TWO if verb == PDF else logarithm

    def _is_upper(self, found: RootTail) -> bool:
        return found.is_gap if self.side < 0 else not found.is_gap
