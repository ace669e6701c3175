import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def rewound_generator(request):
    """A module's `RNG` gives a test the same numbers, whichever tests ran before it."""
    rng = getattr(request.module, "RNG", None)
    state = rng and rng.bit_generator.state
    yield
    if rng:
        rng.bit_generator.state = state
