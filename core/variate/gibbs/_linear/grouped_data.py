"""The data of a hierarchical regression, checked and reduced to a triangle for each group."""

import numpy as np

from variate._kernels.mcmc.group_rows import absorb_rows
from variate._support.arrays import Array
from variate._support.factors import Factor
from variate._support.tables import COLLINEAR_RESPONSE, Columns, DataError
from variate._support.terms import ModelColumns
from variate._support.wording import counted
from variate.gibbs._linear.data import RegressionData, RowCounts

MOST_COEFFICIENTS = 100  # Of one group. A sweep's time grows with their cube.
MOST_ENTRIES = 20_000_000  # Of all the groups' triangles. Each chain needs three times as many.


class GroupedData:
    """[X y] in standard units, and measured from its mean if X begins with an intercept.

    `columns[c, i, g]` is entry (i, c) of the k rows that stand in for all those of group g, and
    `squares` is what remains of y'y: the part that no group's coefficients can explain.
    """

    def __init__(self, y: Columns, x: ModelColumns | None, groups: Factor, intercept: bool) -> None:
        empty = np.isnan(y.values[:, 0])
        used = ~empty & (groups.codes >= 0)
        if x is not None:
            used &= ~np.isnan(x.values).any(axis=1)
            x = x._replace(values=x.values.T.compress(used, axis=1).T)
        self.count = int(used.sum())
        self.rows = RowCounts(self.count, 0, int(empty.sum()), int((~used & ~empty).sum()))
        groups = groups.within(used)
        self.groups, (self.response,) = groups.levels, y.labels
        if len(self.groups) < 2:
            found = counted(len(self.groups), "group")
            raise DataError(f"the usable rows are in {found}, and the model needs at least 2")
        pooled = RegressionData(y._replace(values=y.values[used]), x, intercept)
        self.predictors, self.k = pooled.predictors, pooled.k
        self._check_size()
        ones = np.ones((self.count, int(intercept)))
        columns = np.vstack([ones.T, *([x.values.T] if x else []), y.values[used].T])
        self.origin = pooled.origin
        self.units = self._units(columns, intercept)
        rows = np.ascontiguousarray((columns.T - self.origin) / self.units)
        triangles = np.zeros((len(self.groups), self.k + 1, self.k + 1))
        absorb_rows(rows, groups.codes[used], triangles)
        self.columns = triangles[:, : self.k].T.copy()
        self.squares = float(np.square(triangles[:, -1, -1]).sum())
        if self.squares <= COLLINEAR_RESPONSE**2 * self.count:
            raise DataError(
                f"each group's own coefficients fit its values of {self.response} exactly, "
                "so nothing shows that sigma is above 0; "
                "the model needs some groups with more rows, or fewer terms"
            )

    @property
    def offsets(self) -> Array:
        """The origin of each predictor, in its standard units."""
        return (self.origin / self.units)[: self.k]

    @property
    def coefficient_units(self) -> Array:
        return np.asarray(self.units[-1] / self.units[:-1])

    def contrasts(self, c: int) -> int:
        """How many independent comparisons of the groups bear on the spread of coefficient c.

        That is the groups in which its predictor is not always 0, less what B can absorb.
        """
        triangles = self.columns[: self.k].T
        own = triangles[:, :, c] + self.offsets[c] * triangles[:, :, 0]
        lengths = np.linalg.norm(own, axis=1, keepdims=True)
        counts = lengths > 1e-9 * lengths.max()
        unit = np.divide(own, lengths, out=np.zeros_like(own), where=counts)
        rest = triangles - unit[:, :, None] * (unit[:, None, :] @ triangles)
        rank = np.linalg.matrix_rank(rest.reshape(-1, self.k), tol=1e-9 * np.sqrt(self.count))
        return int(counts.sum() - (self.k - rank))

    def _units(self, columns: Array, intercept: bool) -> Array:
        sds = np.array([(column - column[0]).std(ddof=1) for column in columns])
        sds[: int(intercept)] = 1.0
        for j in np.flatnonzero(sds == 0)[:1].tolist():
            name = (*self.predictors, self.response)[j]
            raise DataError(f"{name} is constant, and the prior is stated in its sd; leave it out")
        return sds

    def _check_size(self) -> None:
        if self.k > MOST_COEFFICIENTS or len(self.groups) * (self.k + 1) ** 2 > MOST_ENTRIES:
            raise DataError(
                f"{counted(len(self.groups), 'group')} with {counted(self.k, 'coefficient')} each "
                f"are past the limits: {MOST_COEFFICIENTS} coefficients, and {MOST_ENTRIES:,} for "
                "groups x (coefficients + 1)²; use fewer terms"
            )
