"""Properties that hold over the whole supported range, on seeded random parameters."""

import numpy as np
import pytest

from variate import ncbeta, ncf, nct, ncx2

ROWS = 4000
each_law = pytest.mark.parametrize("law", [ncbeta, ncf, ncx2, nct], ids=lambda law: law.__name__)


def spread(rng, *ranges):
    """Log-uniform values, each from one of the ranges of powers of ten."""
    low, high = np.array(ranges)[rng.integers(len(ranges), size=ROWS)].T
    return 10 ** rng.uniform(low, high)


def parameters_of(law, rng):
    shapes = [spread(rng, (-100, 15), (-8, 0), (-1, 3), (0, 0)) for _ in law.frozen.parameters[1:]]
    if law is nct:
        return *shapes, spread(rng, (-330, 0), (-1, 2), (0, 12)) * rng.choice([-1, 1], ROWS)
    return *shapes, spread(rng, (-330, 0), (-1, 4), (0, 15))


def assert_not_falling(first, second):
    """For two log probabilities, within the stated accuracy of each."""
    with np.errstate(invalid="ignore"):
        assert not (first - second > 2e-14 * np.maximum(1, -first)).any()


@each_law
def test_tails_are_probabilities_and_monotone(law):
    rng = np.random.default_rng(1)
    *shapes, ncp = parameters_of(law, rng)
    anywhere = spread(rng, (-323, 308), (-3, 3)) * (rng.choice([-1, 1], ROWS) if law is nct else 1)
    for x in (anywhere, law.ppf(rng.random(ROWS), *shapes, ncp).clip(-1e308, 1e308)):
        cdf, sf = law.cdf(x, *shapes, ncp, log=True), law.sf(x, *shapes, ncp, log=True)
        assert (cdf <= 0).all() and (sf <= 0).all()
        np.testing.assert_allclose(np.exp(cdf) + np.exp(sf), 1, rtol=1e-15)
        inside = (law.frozen.family.lowest < x) & (x < law.frozen.family.highest)
        for values in (cdf, sf, law.pdf(x, *shapes, ncp, log=True)):
            assert np.isfinite(values[inside]).all()
        nudge = spread(rng, (-16, -2))
        for moved in ((x + abs(x) * nudge, *shapes, ncp), (x, *shapes, ncp - abs(ncp) * nudge)):
            assert_not_falling(cdf, law.cdf(*moved, log=True))
            assert_not_falling(law.sf(*moved, log=True), sf)


@each_law
def test_quantiles_bracket_their_probability(law):
    rng = np.random.default_rng(2)
    parameters = parameters_of(law, rng)
    log_p = -spread(rng, (-20, 0), (-1, 3), (0, 300))
    for tail, inverse, sign in ((law.cdf, law.ppf, 1), (law.sf, law.isf, -1)):
        x = inverse(log_p, *parameters, log=True)
        margin = sign * (1e-13 * np.minimum(abs(x), 1e308) + (1e-14 if law is nct else 0))
        with np.errstate(over="ignore"):
            before, after = (np.nextafter(x + k * margin, k * sign * np.inf) for k in (-1, 1))
        assert_not_falling(tail(before, *parameters, log=True), log_p)
        assert_not_falling(log_p, tail(after, *parameters, log=True))


@pytest.mark.parametrize(
    ("p", "df", "ncp"), [(1e-65, 1e-40, 18), (1e-38, 1e-40, 18), (1e-99, 1e-90, 25)]
)
def test_t_quantiles_at_the_scale_of_a_tiny_df(p, df, ncp):
    """Their steps are tiny beside 1, which is no sign that they have converged."""
    t = nct.ppf(p, df, ncp)
    assert nct.cdf(t, df, ncp) == pytest.approx(p, rel=1e-12, abs=0)


@each_law
def test_ncp_returns_to_its_probability(law):
    rng = np.random.default_rng(3)
    shapes = [spread(rng, (-0.3, 6)) for _ in law.frozen.parameters[1:]]
    ncp, p = spread(rng, (-1, 2), (0, 3)), rng.uniform(0.01, 0.9, ROWS)
    x = law.ppf(p, *shapes, ncp)
    np.testing.assert_allclose(law.cdf(x, *shapes, law.ncp(x, *shapes, p)), p, rtol=1e-12)


@pytest.mark.parametrize(
    ("law", "arguments", "moving"),
    [
        (ncx2, (49, 2, 49), 2),  # The anchor moves, and the window grows by a pass.
        (ncx2, (122, 2, 122), 2),  # The window leaves j = 0, and its edge is found directly.
        (ncx2, (20_000, 2, 20_002), 2),  # The stride takes over.
        (ncbeta, (0.5, 1000, 1000, 0), 1),  # The uniform expansion takes over.
        (ncx2, (3731.7, 4000, 0), 0),  # And gives way to the continued fraction.
        (ncx2, (1.5, 0.01, 0), 0),  # The series for small shapes ends.
        (ncf, (1e180, 2, 2, 3), 0),  # The tail becomes a pure power.
        (nct, (-0.5, 30, 1), 1),  # The integral's nodes move closer.
    ],
)
def test_no_jump_where_the_method_changes(law, arguments, moving):
    """Eighth differences of a smooth function vanish; a jump shows in them 35 times over."""
    arguments = list(arguments)
    step = 2.0 ** (np.frexp(arguments[moving])[1] - 15)
    arguments[moving] = step * (round(arguments[moving] / step) + np.arange(-1000, 1000))
    values = law.sf(*arguments)
    assert np.abs(np.diff(values, 8) / values[4:-4]).max() < 35 * 1e-14
