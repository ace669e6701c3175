"""The analysis of variance of repeated measures, as a MANOVA of each subject's contrasts.

The tests are those of O'Brien and Kaiser (1985), of type II, as in R's package car.
"""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from typing import Any, Unpack

import numpy as np

from variate._support.arguments import switch
from variate._support.arrays import Array
from variate._support.wording import counted, listed
from variate.errors import InputError
from variate.inference._hypotheses import null_laws, unequal
from variate.inference._hypotheses.linear_model import ManovaModel, small_cell, terms_of
from variate.inference._hypotheses.results import RepeatedTerm, RepeatedTest
from variate.inference._hypotheses.samples import helmert, in_one_unit
from variate.inference._hypotheses.subjects import (
    OTHER_DESIGNS,
    Subjects,
    long_subjects,
    wide_subjects,
)
from variate.inference._hypotheses.summaries import summaries_by
from variate.inference._hypotheses.term_tests import Effect
from variate.tables import (
    COLLINEAR,
    COLLINEAR_RESPONSE,
    Choices,
    DataError,
    Factor,
    Predictors,
    crossed,
    model_columns,
    upper_factor,
)
from variate.univariate.ncf import ncf


def repeated_test(
    data: Any,
    *,
    y: str | None = None,
    subject: str | Sequence[str] | None = None,
    within: str | Sequence[str] | None = None,
    between: str | Sequence[str] | None = None,
    average: bool = False,
    **choices: Unpack[Choices],
) -> RepeatedTest:
    """Test the factors of a design in which each subject is measured in every condition.

    Every factor is crossed with every other. A subject who lacks a value is left out.

    Parameters
    ----------
    data : data frame, mapping of columns or array_like
        A long table has a row for each measurement. A wide one has a row for each subject and a
        column for each condition, and its one factor within subjects is named "within".
    y : str, optional
        For a long table, the column of measurements.
    subject : names, optional
        For a long table, the column that tells the subjects apart, or several that do so together.
    within : names, optional
        For a long table, the factors whose levels every subject meets.
    between : names, optional
        The factors that put the subjects in groups.
    average : bool
        If a subject has several rows for one condition, use their mean.
    **choices
        See `variate.tables.Choices`. `columns` names the conditions of a wide table.

    Returns
    -------
    RepeatedTest

    Examples
    --------
    >>> from variate.inference import repeated_test
    >>> scores = {"before": [3.1, 4.2, 2.5, 5.0], "after": [4.0, 4.6, 3.9, 5.7]}
    >>> round(repeated_test(scores)["within"].p_value, 4)
    0.0272
    """
    given = {"`y`": y, "`subject`": subject, "`within`": within}
    absent = [name for name, columns in given.items() if columns is None or not np.size(columns)]
    if len(absent) == len(given) and not switch("`average`", average):
        subjects = wide_subjects(data, between, choices)
    elif absent:
        raise InputError(
            f"a long table also needs {listed(absent)}; for a wide one, name only its `columns` "
            "and the factors `between` subjects"
        )
    else:
        subjects = long_subjects(data, y, (subject, within, between), average, choices)
    groups = _groups(subjects)
    analysis = _Analysis(subjects)
    terms = dict(analysis.terms())
    return RepeatedTest(
        terms,
        summaries_by(groups, subjects.values, subjects.conditions),
        len(subjects.values),
        subjects.left_out,
        subjects.columns,
        subjects.notes,
        (*subjects.caveats, *analysis.caveats),
    )


def _groups(subjects: Subjects) -> Factor:
    """The combinations of the factors between subjects. Each needs a subject, and some need two."""
    count, between = len(subjects.values), subjects.between
    if not between:
        return Factor(("all",), np.zeros(count, np.int64))
    groups = crossed(list(between.values()))
    possible = math.prod(len(factor.levels) for factor in between.values())
    if len(groups.levels) < possible:
        raise DataError(
            f"{listed(list(between))} make {possible:,} groups, but only {len(groups.levels):,} "
            f"have a complete subject; leave a factor out of `between`. {OTHER_DESIGNS}"
        )
    if count <= possible:
        raise DataError(
            f"{counted(possible, 'group')} need more than {counted(count, 'complete subject')}; "
            "`between` takes factors, and no covariate"
        )
    return groups


class _Analysis:
    """The model of the factors between subjects, with every contrast within them as a response."""

    def __init__(self, subjects: Subjects) -> None:
        self.count = len(subjects.values)
        self.caveats: list[str] = []
        values = in_one_unit(subjects.values)
        self.rounding = np.finfo(float).eps * math.sqrt(values.size)
        values -= values.mean()
        self.rounding += COLLINEAR * np.linalg.norm(values)
        contrasts = _contrasts({name: len(levels) for name, levels in subjects.within.items()})
        ends = np.cumsum([part.shape[1] for part in contrasts.values()]).tolist()
        self.places = dict(zip(contrasts, map(slice, [0, *ends[:-1]], ends), strict=True))
        terms, predictors = {}, np.empty((self.count, 0))
        if subjects.between:
            names = [":".join(names) for names in _subsets(list(subjects.between)) if names]
            design = model_columns(Predictors(subjects.between), names)
            terms, predictors = terms_of(design), design.values
        # The table is built as its transpose, so that each column is in one piece and quick to sum.
        width = predictors.shape[1]
        columns = np.empty((width + values.shape[1], self.count))
        columns[:width] = predictors.T
        np.matmul(np.hstack(list(contrasts.values())).T, values.T, out=columns[width:])
        means = columns.mean(axis=1)
        columns -= means[:, None]
        self.means = means[width:]
        self.model = ManovaModel(columns.T, terms, subjects.between, self.count)

    def terms(self) -> Iterator[tuple[str, RepeatedTerm]]:
        model = self.model
        explained = {term: model.explained(term) for term in model.terms}
        cells = {term: found for term in model.terms if (found := model.cells(term))}
        weights = {term: model.weights(term, cells[term]) for term in cells}
        spreads = {term: model.spreads(cells[term]) for term in cells}
        self.caveats += [small_cell(term) for term in model.terms if term not in cells]
        for within, place in self.places.items():
            if not (within or model.terms):
                continue
            error = upper_factor(model.error[:, place])
            if np.linalg.norm(error) <= self.rounding:
                raise _no_error(within)
            if len(error) > model.df:
                self.caveats.append(f"too few subjects for Mauchly's and Wilks' tests of {within}")
            if within:
                overall = math.sqrt(self.count) * self.means[None, place]
                yield within, _tests(Effect(overall, error, 1, model.df), is_within=True)
            for term, rows in explained.items():
                test = _tests(Effect(rows[:, place], error, len(rows), model.df), bool(within))
                if term in cells:
                    own = spreads[term].of_responses(place)
                    test = _adjusted(test, rows[:, place], own, weights[term])
                yield f"{term}:{within}" if within else term, test


def _tests(effect: Effect, is_within: bool) -> RepeatedTerm:
    dim = len(effect.error)
    explained, error = (float(np.sum(part**2)) for part in (effect.explained, effect.error))
    statistic = (explained / effect.df1) / (error / effect.df2)
    df1, df2 = dim * effect.df1, dim * effect.df2
    p_value = uncorrected = ncf.sf(statistic, df1, df2, 0)
    epsilon = mauchly = mauchly_p = wilks = wilks_p = None
    # The eigenvalues of E, over their mean.
    spectrum = np.linalg.svd(effect.error, compute_uv=False) ** 2 / (error / dim)
    is_regular = effect.df2 >= dim and spectrum[-1] > COLLINEAR_RESPONSE**2
    if dim > 1:
        epsilon = dim / float(np.sum(spectrum**2))  # Greenhouse and Geisser (1959).
        p_value = ncf.sf(statistic, epsilon * df1, epsilon * df2, 0)
    if dim > 1 and is_regular:
        log_w = min(float(np.log(spectrum).sum()), 0.0)
        factors = null_laws.sphericity_factors(dim, effect.df2)
        log_p = null_laws.box_log_p(-effect.df2 * log_w, math.comb(dim + 1, 2) - 1, factors)
        mauchly, mauchly_p = math.exp(log_w), math.exp(log_p)
    if is_within and is_regular:
        minus_log_lambda = float(np.log1p(effect.eigenvalues()).sum())
        log_p = null_laws.wilks_log_p(minus_log_lambda, dim, effect.df1, effect.df2)
        wilks, wilks_p = math.exp(-minus_log_lambda), math.exp(log_p)
    return RepeatedTerm(
        statistic=statistic,
        df1=df1,
        df2=df2,
        p_value=p_value,
        uncorrected_p_value=uncorrected,
        epsilon=epsilon,
        mauchly=mauchly,
        mauchly_p_value=mauchly_p,
        wilks=wilks,
        wilks_p_value=wilks_p,
        partial_eta2=explained / (explained + error),
        leading="greenhouse-geisser" if dim > 1 else "exact",
        leading_p_value=p_value,
    )


def _adjusted(
    test: RepeatedTerm, explained: Array, spreads: unequal.Spreads, weights: unequal.Weights
) -> RepeatedTerm:
    """With the p-value that lets each group have its own covariance, if that should lead."""
    if not unequal.should_adjust(spreads):
        return test
    log_p = unequal.trace_log_p(explained, spreads, weights)
    return test._replace(leading=unequal.UNEQUAL, leading_p_value=math.exp(log_p))


def _contrasts(sizes: dict[str, int]) -> dict[str, Array]:
    """Orthonormal contrasts of the conditions for each term. The unnamed first is their mean."""

    def of_term(names: Sequence[str]) -> Array:
        parts = (
            helmert(size) if name in names else np.full((size, 1), size**-0.5)
            for name, size in sizes.items()
        )
        return reduce(np.kron, parts)

    return {":".join(names): of_term(names) for names in _subsets(list(sizes))}


def _subsets(names: Sequence[str]) -> list[tuple[str, ...]]:
    return [chosen for size in range(len(names) + 1) for chosen in combinations(names, size)]


def _no_error(within: str) -> DataError:
    if within:
        return DataError(f"the effect of {within} is exactly the same in every subject of a group")
    return DataError(
        "every subject of a group has the same total, as with ranks or shares, so the groups "
        "cannot be compared; leave out one condition, or `between`"
    )
