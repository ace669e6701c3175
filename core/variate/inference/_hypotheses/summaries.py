"""The size, means and standard deviations of each group, as a paper's table gives them."""

import math
from collections.abc import Sequence

import numpy as np

from variate._support.arrays import Array
from variate.inference._hypotheses.residuals import in_units
from variate.inference._hypotheses.results import GroupSummary
from variate.inference._hypotheses.samples import ObservedSample, by_group
from variate.tables import Factor


def summaries_of(sample: ObservedSample) -> dict[str, GroupSummary]:
    parts = np.split(sample.values, np.cumsum(sample.sizes[:-1]))
    pairs = zip(sample.levels, parts, strict=True)
    return {level: _summary(part, sample.labels) for level, part in pairs}


def summaries_by(groups: Factor, values: Array, labels: Sequence[str]) -> dict[str, GroupSummary]:
    """Every row must have a group, and every group a row."""
    ends = np.bincount(groups.codes).cumsum()
    members = np.split(by_group(groups.codes, len(ends)), ends[:-1])
    pairs = zip(groups.levels, members, strict=True)
    return {level: _summary(values.take(rows, axis=0), labels) for level, rows in pairs}


def _summary(values: Array, labels: Sequence[str]) -> GroupSummary:
    table, units = in_units(values)  # No square then overflows.
    means = table.mean(axis=0)
    table -= means
    df = len(table) - 1 or math.nan
    sds = np.sqrt(np.einsum("ij,ij->j", table, table) / df)
    mean, sd = (dict(zip(labels, (part * units).tolist(), strict=True)) for part in (means, sds))
    return GroupSummary(len(table), mean, sd)
