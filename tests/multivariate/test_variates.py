"""Normal and chi-square variates against their distribution functions."""

import mpmath
import numpy as np
import pytest
from scipy import stats

from variate import InputError
from variate._random import variates
from variate._random.streams import generator

ALPHA = 1e-4
LAYERS = 1024
CELLS_PER_UNIT = 2048  # Two to ten cells across each wedge of the ziggurat.
CELLS = 4 * CELLS_PER_UNIT


@pytest.fixture(scope="module")
def edges():
    """The widths of the ziggurat's layers, solved for afresh."""

    def stack(start):
        height = mpmath.exp(-(start**2) / 2)
        area = start * height + mpmath.sqrt(mpmath.pi / 2) * mpmath.erfc(start / mpmath.sqrt(2))
        widths = [area / height, start]
        for _ in range(LAYERS - 2):
            height += area / widths[-1]
            widths.append(mpmath.sqrt(-2 * mpmath.log(height)))
        return widths, height + area / widths[-1]

    with mpmath.workdps(25):
        start = mpmath.findroot(lambda r: stack(r)[1] - 1, (4.03885, 4.038851))
        return np.array(stack(start)[0], dtype=float)


def tallied(chunks):
    """Counts of |x| in narrow cells, the last of them open, and the draws in that last one."""
    counts, tail = 0, []
    for x in chunks:
        cells = np.minimum(np.abs(x) * CELLS_PER_UNIT, CELLS).astype(np.intp)
        counts += np.bincount(cells, minlength=CELLS + 1)
        tail.append(x[cells == CELLS])
    return counts, np.concatenate(tail)


def body_p_value(counts):
    beyond = 2 * stats.norm.sf(np.arange(CELLS + 1) / CELLS_PER_UNIT)
    return stats.chisquare(counts, -np.diff(beyond, append=0) * counts.sum()).pvalue


def tail_p_value(tail):
    return stats.kstest(stats.norm.sf(np.abs(tail)) / stats.norm.sf(4), "uniform").pvalue


def test_wedges_and_tail_on_a_hundred_million_normals():
    rng, chunk = generator(1), np.empty(50_000)
    counts, tail = tallied(variates.normals(rng, chunk) for _ in range(2000))
    assert counts.sum() == 10**8
    assert body_p_value(counts) > ALPHA
    assert tail_p_value(tail) > ALPHA
    assert stats.binomtest(len(tail), 10**8, 2 * stats.norm.sf(4)).pvalue > ALPHA
    assert stats.binomtest(int((tail > 0).sum()), len(tail)).pvalue > ALPHA


def test_accepting_every_wedge_would_be_caught(edges):
    rng = np.random.default_rng(2)

    def faulty():
        x = rng.random(50_000) * edges[rng.integers(LAYERS, size=50_000)]
        tail = x > edges[1]
        x[tail] = stats.norm.isf(rng.random(tail.sum()) * stats.norm.sf(edges[1]))
        return x

    assert body_p_value(tallied(faulty() for _ in range(400))[0]) < ALPHA


def test_a_tail_without_its_rejection_step_would_be_caught():
    tail = 4 + np.random.default_rng(3).exponential(1 / 4, size=6300)
    assert tail_p_value(tail) < ALPHA


def test_normals_are_numpys_words_scaled_by_the_true_layer_widths(edges):
    matched = 0
    for seed in range(300):
        word = generator(seed).bit_generator.random_raw()
        layer = word % LAYERS
        x = ((word >> 11) + 0.5 - 2**52) / 2**52 * edges[layer]
        if abs(x) < np.append(edges, 0)[layer + 1]:
            matched += 1
            assert variates.normals(generator(seed), np.empty(1))[0] == pytest.approx(x, rel=1e-11)
    assert matched > 290


@pytest.mark.parametrize("df", [0.05, 0.7, 1, 1.999, 2, 2.5, 7, 150, 1e10])
def test_chi_squares_follow_their_law(df):
    x = variates.chi_squares(generator(4), df, np.empty(2_000_000))
    levels = np.concatenate([[0, 1e-5, 1e-4], np.arange(1, 100) / 100, [0.9999, 0.99999, 1]])
    counts = np.diff(np.searchsorted(np.sort(x), stats.chi2.ppf(levels, df)))
    assert stats.chisquare(counts, np.diff(levels) * len(x)).pvalue > ALPHA


@pytest.mark.parametrize(
    "fill", [variates.normals, lambda rng, out: variates.chi_squares(rng, 1.5, out)]
)
def test_filling_in_parts_continues_the_stream(fill):
    rng = generator(5)
    parts = [fill(rng, np.empty(size)) for size in (0, 1, 2999)]
    assert np.array_equal(np.concatenate(parts), fill(generator(5), np.empty((30, 100))).ravel())


@pytest.mark.parametrize("df", [0, -1, np.nan, np.inf])
def test_a_df_without_a_law_is_refused(df):
    with pytest.raises(InputError, match="finite positive"):
        variates.chi_squares(generator(0), df, np.empty(1))


def test_an_array_that_cannot_be_filled_in_place_is_refused():
    with pytest.raises(InputError, match="contiguous"):
        variates.normals(generator(0), np.empty((4, 4))[:, :2])
