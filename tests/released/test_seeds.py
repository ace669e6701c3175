"""Every seed draws what it drew in release 0.2.0."""

import json
from pathlib import Path

import pytest

from released.pin_seeds import CASES, fingerprint

PINNED = json.loads(Path(__file__).with_name("seeds.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_seed_draws_the_released_values(name):
    # The last bits pass through the system's exp and log, and through BLAS.
    assert fingerprint(name) == pytest.approx(PINNED[name], rel=1e-11, abs=1e-13)
