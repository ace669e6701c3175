"""The data of a hierarchical regression, checked and reduced to a few rows for each group."""

import numpy as np

from variate._kernels.mcmc.group_rows import absorb_rows
from variate._support.arrays import Array
from variate._support.wording import counted
from variate.gibbs._linear.data import RegressionData, RowCounts
from variate.gibbs._linear.grouped_terms import GroupedTerms
from variate.tables import COLLINEAR_RESPONSE, Columns, DataError, Factor, upper_factor

MOST_COEFFICIENTS = 100  # That vary by group. A sweep's time grows with their cube.
MOST_ENTRIES = 20_000_000  # Of all the groups' rows. Each chain needs three times as many.
NEGLIGIBLE = 1e-9  # A length this much smaller than those beside it is left by rounding.


class GroupedData:
    """[X y], centred and in standard units. The first k of X's columns vary by group.

    `columns[c, i, g]` is entry (i, c) of the k rows that stand in for those of group g. The
    triangle `within` stands in for what they leave of the fixed columns and y, in all the groups.
    The caller's coefficients are `conversion` times those of these columns, plus `base`.
    """

    def __init__(self, y: Columns, terms: GroupedTerms, groups: Factor) -> None:
        empty, x = np.isnan(y.values[:, 0]), terms.x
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
        names = RegressionData(y._replace(values=y.values[used]), x, terms.intercept).predictors
        self.order = terms.varying + terms.fixed
        self.predictors = tuple(names[place] for place in self.order)
        self.k, self.size = len(terms.varying), len(names)
        self._check_size()

        ones = np.ones((int(terms.intercept), self.count))
        columns = np.vstack([ones, *([x.values.T] if x else []), y.values[used].T])
        rows = self._standardise(columns, terms)
        reduced = np.zeros((len(self.groups), self.k, self.size + 1))
        absorb_rows(rows, groups.codes[used], reduced)
        self.columns = reduced.T.copy()
        self.within = upper_factor(rows[:, self.k :])
        if self._unexplained() <= COLLINEAR_RESPONSE * np.sqrt(self.count):
            raise DataError(
                f"each group's own coefficients fit its values of {self.response} exactly, "
                "so nothing shows that sigma is above 0; "
                "the model needs some groups with more rows, or fewer terms"
            )

    @property
    def varying(self) -> tuple[str, ...]:
        return self.predictors[: self.k]

    def contrasts(self, c: int) -> tuple[int, Array]:
        """How many independent comparisons of the groups bear on the spread of coefficient c.

        That is the groups in which its column is not always 0, less the directions in which a move
        of B looks like a move of their own coefficients. Those directions come second, as rows.
        """
        reduced = self.columns[: self.size].T
        own = reduced[:, :, c]
        lengths = np.linalg.norm(own, axis=1, keepdims=True)
        counts = lengths > NEGLIGIBLE * lengths.max()
        unit = np.divide(own, lengths, out=np.zeros_like(own), where=counts)
        rest = reduced - unit[:, :, None] * (unit[:, None, :] @ reduced)
        within = np.pad(self.within[:, :-1], ((0, 0), (self.k, 0)))
        stacked = np.vstack([rest.reshape(-1, self.size), within])
        _, sizes, directions = np.linalg.svd(upper_factor(stacked))
        absorbed = directions[sizes < NEGLIGIBLE * np.sqrt(self.count)]
        return int(counts.sum()) - len(absorbed), absorbed

    def fewest_contrasts(self) -> int:
        """A bound below every count of `contrasts`, which costs far less."""
        lengths = np.linalg.norm(self.columns[: self.k], axis=1)
        counts = lengths > NEGLIGIBLE * lengths.max(axis=1, keepdims=True)
        return int(counts.sum(axis=1).min()) - self.size

    def _standardise(self, columns: Array, terms: GroupedTerms) -> Array:
        """The rows of [X y]. Each column loses its regression on the terms that it contains.

        For a plain column that is its mean. A product such as `year:year` loses its line in `year`
        too, so that no origin of any variable changes the standard columns.
        """
        weights = np.eye(self.size + 1)
        constant = [0] if terms.intercept else []
        for place, lower in sorted(
            enumerate([*terms.lower, constant]), key=lambda own: len(own[1])
        ):
            if lower == constant == [0]:
                slopes = columns[place].mean(keepdims=True)
            else:
                slopes = _slopes(columns[lower], columns[place])
            columns[place] -= slopes @ columns[lower]
            weights[:, place] -= weights[:, lower] @ slopes
        order = [*self.order, self.size]
        columns, weights = columns[order], weights[np.ix_(order, order)]
        units = self._units(columns, terms.intercept)
        self.response_unit = float(units[-1])
        self.coefficient_units = units[-1] / units[:-1]
        self.conversion = weights[:-1, :-1] * self.coefficient_units
        self.base = -weights[:-1, -1]
        return np.ascontiguousarray(columns.T / units)

    def _units(self, columns: Array, intercept: bool) -> Array:
        sds = np.array([(column - column[0]).std(ddof=1) for column in columns])
        sds[: int(intercept)] = 1.0
        if not sds.all():
            name = (*self.predictors, self.response)[int(sds.argmin())]
            raise DataError(f"{name} is constant, and the prior is stated in its sd; leave it out")
        return sds

    def _unexplained(self) -> float:
        """The length of the part of y that no coefficients explain.

        A fixed column that is constant in each group leaves only rounding in `within`.
        """
        fixed, response = self.within[:, :-1], self.within[:, -1]
        directions, sizes, _ = np.linalg.svd(fixed, full_matrices=False)
        real = directions[:, sizes > NEGLIGIBLE * np.sqrt(self.count)]
        return float(np.linalg.norm(response - real @ (response @ real)))

    def _check_size(self) -> None:
        if not self.k:
            raise DataError(
                "no coefficient varies by group; keep the intercept, or use `gibbs regression`"
            )
        entries = len(self.groups) * (self.k + 1) * (self.size + 1)
        if self.k > MOST_COEFFICIENTS or entries > MOST_ENTRIES:
            raise DataError(
                f"{counted(len(self.groups), 'group')} with {counted(self.k, 'coefficient')} each "
                f"are past the limits: {MOST_COEFFICIENTS} coefficients that vary, and "
                f"{MOST_ENTRIES:,} for groups x (those + 1) x (all coefficients + 1); "
                "use fewer terms"
            )


def _slopes(predictors: Array, response: Array) -> Array:
    """Least squares, with a row of `predictors` for each."""
    factor = upper_factor(np.vstack([predictors, response]).T)
    return np.asarray(np.linalg.solve(factor[:-1, :-1], factor[:-1, -1]))
