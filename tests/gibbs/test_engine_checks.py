import pytest

from variate import gibbs
from variate._kernels.mcmc.normal_sweep import sweep_normal
from variate.gibbs._linear import closed_form
from variate.validate._gibbs_checks import checks


def failures(seed=1):
    return {check.name for check in checks(seed) if not check.ok}


@pytest.mark.parametrize("seed", range(5))
def test_a_sound_engine_passes(seed):
    assert not failures(seed)


def test_a_df_that_is_one_too_high_is_caught(monkeypatch):
    factors = closed_form.InverseWishartFactors
    monkeypatch.setattr(closed_form, "InverseWishartFactors", lambda df, s: factors(df + 1, s))
    assert failures() == {"Gibbs independent prior", "Gibbs missing data"}


def test_a_wrong_conditional_sd_is_caught(monkeypatch):
    def widened(bits, mean, slopes, sd, *rest):
        sweep_normal(bits, mean, slopes, 1.06 * sd, *rest)

    monkeypatch.setattr(gibbs.models.normal, "sweep_normal", widened)
    assert failures() == {"Gibbs normal moments", "Gibbs normal 40 sd out"}
