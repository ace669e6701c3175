"""Whether a matrix can be a scale matrix, and why not."""

import math
from collections.abc import Sequence

import numpy as np

from variate._support.arguments import finite, within
from variate._support.arrays import Array, ArrayLike
from variate._support.labels import Labels
from variate.errors import InputError
from variate.scale import (
    SINGULAR_REMEDY,
    Spectrum,
    check_df,
    check_finite,
    labels_of,
    square_matrix,
    symmetrised,
)
from variate.validate.verdict import Check, Verdict


class MatrixVerdict(Verdict):
    """What `validate_matrix` found.

    The checks stop where a failure leaves the next ones without meaning.

    Attributes
    ----------
    eigenvalues : ndarray or None
        In rising order, for a symmetric matrix.
    """

    def __init__(self, checks: list[Check], eigenvalues: Array | None) -> None:
        super().__init__(checks)
        self.eigenvalues = eigenvalues


def validate_matrix(
    matrix: ArrayLike,
    df: float | None = None,
    *,
    labels: Sequence[str] | None = None,
    allow_singular: bool = False,
    max_condition: float | None = None,
    rounding: ArrayLike | None = None,
) -> MatrixVerdict:
    """Say whether a matrix can be a scale matrix, with what each check measured.

    Parameters
    ----------
    matrix : array_like or data frame
        A complex one must be Hermitian.
    df : float, optional
        Also check that a Wishart law of this size can have these degrees of freedom.
    labels : sequence of str, optional
        The names of the variables, for messages.
    allow_singular : bool
        Accept a semidefinite matrix, and a whole `df` up to p - 1.
    max_condition : float, optional
        Fail if the condition number of the correlation matrix is above this.
    rounding : array_like, optional
        Half a unit in the last digit that each entry was saved with.

    Returns
    -------
    MatrixVerdict
        Whether all is `ok`, the `checks`, and the `eigenvalues` of a symmetric matrix.

    Examples
    --------
    >>> validate_matrix([[1, 0.99], [0.99, 1]]).ok
    True
    >>> validate_matrix([[1, 0.99], [0.99, 1]], max_condition=100).checks[-1].detail
    '199 as a correlation matrix, limit 100'
    """
    if max_condition not in (None, math.inf):
        max_condition = within("`max_condition`", max_condition, 1)
    if df is not None:
        df = finite("`df`", df)
    labels = labels_of(matrix, labels)
    checks, values = _check_entries(matrix, labels)
    if values is None:
        return MatrixVerdict(checks, None)
    spectrum = Spectrum(values, labels)
    checks += _check_spectrum(spectrum, allow_singular, rounding)
    if not spectrum.is_indefinite and (spectrum.rank == spectrum.dim or max_condition):
        checks.append(_check_condition(spectrum, max_condition))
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
    gap = np.abs(values - values.conj().T).max()
    detail = f"mirror entries differ by up to {gap:.2g}, and are averaged" if gap else "exactly"
    if np.iscomplexobj(values):
        detail = f"Hermitian: {detail}"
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
    smallest = spectrum.values[0]
    return [
        Check("definite", True, f"the correlation matrix's smallest eigenvalue is {smallest:.3g}"),
        Check("rank", True, f"{spectrum.rank} of {spectrum.dim}"),
    ]


def _check_condition(spectrum: Spectrum, most: float | None) -> Check:
    if spectrum.rank < spectrum.dim:
        return Check("condition", most == math.inf, f"infinite, limit {most:g}")
    condition = float(spectrum.values[-1] / spectrum.values[0])
    lost = round(math.log10(condition))
    limit = f", limit {most:g}" if most else ""
    cost = f"; results may lose about {lost} of their 16 digits" if lost > 3 else ""
    detail = f"{condition:.3g} as a correlation matrix{limit}{cost}"
    return Check("condition", condition <= (most or math.inf), detail)


def _check_df(df: float, spectrum: Spectrum, allow_singular: bool) -> Check:
    dim = spectrum.rank if allow_singular and not spectrum.is_indefinite else spectrum.dim
    try:
        check_df(df, dim, allow_singular)
    except InputError as fault:
        return Check("df", False, str(fault))
    if df > spectrum.dim - 1:
        return Check("df", True, f"{df:.15g} exceeds p - 1 = {spectrum.dim - 1}")
    return Check("df", True, f"{df:.15g} gives singular draws")
