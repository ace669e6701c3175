"""The gates of `validate chains`."""

import numpy as np
import pytest
from scipy import signal

from variate.validate.chains import validate_chains

SOUND = np.random.default_rng(1).normal(size=(8, 1000, 2))


def beside(*chains):
    return np.stack(chains)


def failures(draws, **limits):
    return {check.name: check.detail for check in validate_chains(draws, **limits).failures}


@pytest.mark.parametrize(
    ("draws", "detail"),
    [
        (SOUND[[0] * 8], "chain 2 rises and falls with chain 1"),
        ((SOUND[[0, 1, 2, 1]] > 0) * 1.0, "chain 4 rises and falls with chain 2"),
        (SOUND[[0] * 8] + 1e-3 * SOUND, "chain 2 rises"),
        (np.concatenate([SOUND[:1]] * 2, axis=1), "second half of chain 1 rises"),
        (np.stack([SOUND[0, :900], SOUND[0, 100:]]), "chain 2 repeats the values of chain 1"),
        (SOUND[[0] * 60, :20], "repeats the values"),
        (SOUND[[0] * 8, :120].round(1), "chain 2 is a copy of chain 1"),
        ((SOUND[[0, 1, 2, 1], :150, :1] > 0) * 1.0, "chain 4 is a copy of chain 2"),
        (beside(-SOUND[0, :20, :1], SOUND[0, :20, :1]), "chain 2 repeats the values of chain 1"),
        (beside(SOUND[0], -SOUND[0].round(2)), "chain 2 is a negated copy of chain 1"),
        (beside(SOUND[0, :900], SOUND[0, 100:]).round(1), "copy of chain 1 from its draw 101"),
        (beside(SOUND[0, 7:], SOUND[0, :-7].round()), "chain 1 is a copy of chain 2 from its"),
        (beside(SOUND[0], SOUND[0, ::-1].round(3)), "chain 2 is a reversed copy of chain 1"),
        (beside(SOUND[0], np.c_[SOUND[1, :, 0], SOUND[0, :, 1].round(3)]), "is a copy of chain 1"),
        (np.tile(SOUND[:, :130], (7, 1)).round(1), "a copy of itself from its draw 131"),
    ],
)
def test_copied_chains_fail(draws, detail):
    assert detail in failures(draws)["separate chains"]


@pytest.mark.parametrize(
    "draws",
    [
        SOUND,
        SOUND.round(2),
        (SOUND > 2) * 0.5,
        SOUND.round(1).reshape(400, 20, 2),
        np.repeat(SOUND[:, :100], 10, axis=1),
        signal.lfilter([1], [1, 0.9], SOUND, axis=1),
        signal.lfilter([1], [1, 0.995], SOUND, axis=1),
        signal.lfilter([1], [1, -1.9, 0.99], SOUND, axis=1),
        np.concatenate([SOUND] * 4, axis=2)[:, :, :7] * (np.arange(1000) % 3 == 0)[:, None],
    ],
)
def test_separate_chains_pass_however_coarse_sticky_or_antithetic(draws):
    assert "separate chains" not in failures(draws)


def test_each_gate_can_fail_alone():
    slow = signal.lfilter([1], [1, -0.6], SOUND, axis=1)  # A quarter of the draws in the bulk.
    assert list(failures(slow, min_ess=2600)) == ["bulk ESS"]
    in_bursts = SOUND * np.repeat(np.exp(SOUND[:, ::-20]), 20, axis=1)
    assert list(failures(in_bursts, min_ess=4000, max_rhat=1.1)) == ["tail ESS"]
    assert list(failures(SOUND + np.arange(8)[:, None, None] / 10, min_ess=0)) == ["R-hat"]
