import numpy as np
import pytest

from simulated_draws import bartlett
from variate import invwishart, wishart
from variate.multivariate import _density, _products
from variate.validate._wishart_checks import checks


def failures(seed=1):
    return {check.name for check in checks(seed) if not check.ok}


def plant(monkeypatch, law, **fault):
    def sample(df, scale, n, seed):
        return bartlett(np.random.default_rng(seed), n, df, scale, law is invwishart, **fault)

    monkeypatch.setattr(law, "sample", sample)


def test_a_sound_engine_passes_and_shows_its_limits():
    assert all(check.ok and "limit" in check.detail for check in checks(0))


def test_another_correct_sampler_passes(monkeypatch):
    plant(monkeypatch, wishart)
    plant(monkeypatch, invwishart)
    assert failures() == set()


@pytest.mark.parametrize("fault", [{"transposed": True}, {"decrement": 0}])
def test_a_faulty_sampler_fails_every_check_of_its_draws(monkeypatch, fault):
    plant(monkeypatch, wishart, **fault)
    plant(monkeypatch, invwishart, **fault)
    assert failures() == {check.name for check in checks(1) if "stored" not in check.name}


@pytest.mark.parametrize(
    ("module", "function", "name"),
    [
        (_density, "log_normaliser", "Wishart stored densities"),
        (_density, "expected_log_ratio", "Wishart stored entropies"),
    ],
)
def test_lost_digits_fail_the_stored_values(monkeypatch, module, function, name):
    sound = getattr(module, function)
    monkeypatch.setattr(module, function, lambda *given: sound(*given) * (1 + 1e-9))
    assert name in failures()


@pytest.mark.parametrize(
    ("product", "check"),
    [
        ("multiply", "Wishart draws through BLAS"),
        ("divide", "inverse Wishart draws through BLAS"),
    ],
)
def test_a_fault_in_the_large_products_alone_is_caught(monkeypatch, product, check):
    sound = getattr(_products, product)

    def faulty(left, stack, *rest):
        return sound(left, stack, *rest) * (1.05 if stack.shape[1] > _products.KERNEL_DIM else 1)

    monkeypatch.setattr(_products, product, faulty)
    assert failures() == {check}
