import numpy as np
import pytest

from variate import maxeig, ncbeta, ncf, nct, ncx2, pearson, roy, wilks
from variate.univariate import NONCENTRAL
from variate.validate import _noncentral_checks, _scalar_checks


def test_a_sound_engine_passes_and_shows_its_limits():
    checks = [*_noncentral_checks.checks(1), *_scalar_checks.checks(1)]
    assert all(check.ok and "limit" in check.detail for check in checks)


def inflated(verb):
    return lambda *arguments, **options: verb(*arguments, **options) * (1 + 3e-12)


def doubled_ncp(verb):
    return lambda x, a, b, ncp, **options: verb(x, a, b, 2 * np.asarray(ncp), **options)


def negated_ncp(verb):
    return lambda x, df, ncp, **options: verb(x, df, -np.asarray(ncp), **options)


def clamped_x(verb):
    return lambda x, *rest, **options: verb(np.clip(x, 1e-10, 1 - 1e-10), *rest, **options)


def rippled(verb):
    return lambda x, *rest, **options: verb(x, *rest, **options) + 1e-9 * np.sin(np.arctan(x) * 99)


def one_dim_more(verb):
    return lambda x, dim, *rest, **options: verb(x, dim + 1 if dim == 3 else dim, *rest, **options)


def one_df_short(verb):
    return lambda df, *rest, **options: verb(df - 1, *rest, **options)


@pytest.mark.parametrize(
    ("law", "verb", "fault", "failing"),
    [
        (
            nct,
            "sf",
            inflated,
            {"nct stored values", "ncp = 0 against closed forms", "cdf + sf = 1"},
        ),
        (ncf, "pdf", inflated, {"pdf has area 1/2 between the quartiles"}),
        (ncx2, "isf", inflated, {"ppf and isf invert the tails"}),
        (ncx2, "ncp", inflated, {"ncp inverts the cdf"}),
        (ncbeta, "cdf", doubled_ncp, {"cdf against simulated chi-square ratios"}),
        (nct, "cdf", negated_ncp, {"cdf falls with ncp"}),
        (ncbeta, "cdf", clamped_x, {"cdf and sf at the end points", "ncbeta stored values"}),
        (ncx2, "cdf", rippled, {"cdf rises with x"}),
        (ncx2, "sample", one_df_short, {"cdf against our own draws"}),
        (pearson, "sf", inflated, {"pearson stored values"}),
        (maxeig, "cdf", one_dim_more, {"cdf against our Wishart draws"}),
        (roy, "cdf", one_dim_more, {"cdf against our Wishart draws"}),
        (wilks, "cdf", one_dim_more, {"cdf against our Wishart draws"}),
    ],
)
def test_planted_faults_are_caught(monkeypatch, law, verb, fault, failing):
    monkeypatch.setattr(law, verb, fault(getattr(law, verb)))
    unnoticed = set(failing)
    suites = [_noncentral_checks] * (law.__name__ in NONCENTRAL) + [_scalar_checks]
    for suite in suites:
        if unnoticed:
            unnoticed -= {check.name for check in suite.checks(1) if not check.ok}
    assert not unnoticed
