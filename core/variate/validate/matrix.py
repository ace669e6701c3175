"""Whether a matrix can be a scale matrix, and why not."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from variate._support.arrays import Array, ArrayLike
from variate.errors import InputError
from variate.scale import (
    SINGULAR_REMEDY,
    Labels,
    check_df,
    check_finite,
    labels_of,
    square_matrix,
    symmetrised,
)
from variate.spectrum import Spectrum
from variate.validate.verdict import Check, all_ok


class MatrixVerdict(NamedTuple):
    checks: list[Check]  # They stop where a failure leaves the next ones without meaning.
    eigenvalues: Array | None  # In rising order, for a symmetric matrix.

    @property
    def ok(self) -> bool:
        return all_ok(self.checks)


def validate_matrix(
    matrix: ArrayLike,
    df: float | None = None,
    *,
    labels: Sequence[str] | None = None,
    allow_singular: bool = False,
    rounding: ArrayLike | None = None,
) -> MatrixVerdict:
    """The checks that `as_scale` and `check_df` apply, each with what it measured."""
    if df is not None and not math.isfinite(df):
        raise InputError(f"df must be a finite number, not {df}")
    labels = labels_of(matrix, labels)
    checks, values = _check_entries(matrix, labels)
    if values is None:
        return MatrixVerdict(checks, None)
    spectrum = Spectrum(values, labels)
    checks += _check_spectrum(spectrum, allow_singular, rounding)
    if df is not None:
        checks.append(_check_df(df, spectrum, allow_singular))
    return MatrixVerdict(checks, spectrum.eigenvalues())


def _check_entries(matrix: ArrayLike, labels: Labels) -> tuple[list[Check], Array | None]:
    """The checks up to symmetry, and the symmetric matrix if they pass."""
    checks: list[Check] = []
    try:
        values = square_matrix(matrix, labels)
        checks.append(Check("shape", True, f"{len(values)} x {len(values)}"))
        check_finite(values, labels)
        checks.append(Check("finite", True, "no NaN or infinity"))
        symmetric = symmetrised(values, labels)
    except InputError as fault:
        name = ("shape", "finite", "symmetric")[len(checks)]
        return [*checks, Check(name, False, str(fault))], None
    gap = np.abs(values - values.T).max()
    detail = f"mirror entries differ by up to {gap:.2g}, and are averaged" if gap else "exactly"
    return [*checks, Check("symmetric", True, detail)], symmetric


def _check_spectrum(
    spectrum: Spectrum, allow_singular: bool, rounding: ArrayLike | None
) -> list[Check]:
    if spectrum.is_indefinite:
        return [Check("definite", False, spectrum.explain_indefinite(rounding))]
    if spectrum.rank < spectrum.dim:
        remedy = "" if allow_singular else f"; {SINGULAR_REMEDY}"
        return [
            Check("definite", allow_singular, "positive semidefinite only"),
            Check("rank", allow_singular, spectrum.explain_singular() + remedy),
        ]
    smallest, condition = spectrum.values[0], spectrum.values[-1] / spectrum.values[0]
    lost = round(math.log10(condition))
    cost = f"; results may lose about {lost} of their 16 digits" if lost > 3 else ""
    return [
        Check("definite", True, f"the correlation matrix's smallest eigenvalue is {smallest:.3g}"),
        Check("rank", True, f"{spectrum.rank} of {spectrum.dim}"),
        Check("condition", True, f"{condition:.3g} as a correlation matrix{cost}"),
    ]


def _check_df(df: float, spectrum: Spectrum, allow_singular: bool) -> Check:
    dim = spectrum.rank if allow_singular and not spectrum.is_indefinite else spectrum.dim
    try:
        check_df(df, dim, allow_singular)
    except InputError as fault:
        return Check("df", False, str(fault))
    if df > spectrum.dim - 1:
        return Check("df", True, f"{df:.15g} exceeds p - 1 = {spectrum.dim - 1}")
    return Check("df", True, f"{df:.15g} gives singular draws")
