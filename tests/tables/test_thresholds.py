"""Each rule on both sides of where it starts to act."""

import numpy as np
import pandas as pd
import pytest

from variate import InputError
from variate.tables import chains, history, model_columns, observations

RNG = np.random.default_rng(17)
NOISE = RNG.normal(0, 1, 400).round(4)


def stops(read, *arguments, **choices):
    """The message of the stop, or the empty text."""
    try:
        read(*arguments, **choices)
    except InputError as stop:
        return str(stop)
    return ""


def fate(name, values):
    table = {name: list(values), "other": NOISE[: len(values)]}
    if stops(observations, table, prices=False, na="NA"):
        return "asked"
    return "used" if name in observations(table, prices=False, na="NA").labels else "left out"


def mixed(*values):
    """Far from sorted, and with no cycle."""
    return [*values[1::2], *values[::2]]


UNEVEN = [1, 2, 4, 5, 9, 10, 13, 20, 21, 27, 30, 36]


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("v", range(1, 6), "used"),
        ("v", range(1, 7), "asked"),
        ("X", range(6), "left out"),
        ("X", range(2, 8), "asked"),
        ("v", [1, 2, 3, 4] * 3, "used"),
        ("v", [1, 2, 3, 4, 5] * 3, "asked"),
        ("v", [1, 2, 3, 4, 5] * 3 + [3], "used"),
        ("v", [1, 2, 3, 4, 6] * 3, "used"),
        ("v", [0, 10.05, 20, 30.05, 40, 50.05], "asked"),
        ("v", [0, 10.5, 20, 30.5, 40, 50.5], "used"),
        ("v", UNEVEN, "asked"),
        ("v", UNEVEN[:11], "used"),
        ("v", UNEVEN[::-1], "used"),
        ("v", [*UNEVEN, 3], "used"),
        ("v", [value - 1 for value in UNEVEN], "used"),
        ("v", [value + 0.5 for value in UNEVEN], "used"),
        ("v", [*UNEVEN, 10**6], "used"),
        ("v", mixed(*(10**5 - 1 + value for value in UNEVEN)), "asked"),
        ("v", mixed(*(10**5 - 2 + value for value in UNEVEN)), "used"),
        ("v", mixed(*(10**5 + value for value in UNEVEN), 150_001), "asked"),
        ("v", mixed(*(10**5 + value for value in UNEVEN), 150_002), "used"),
        ("v", mixed(*(10**5 + value for value in UNEVEN), 10**5 + 1), "used"),
        ("block", [1, 2, 1, 2], "left out"),
        ("block", [1, 2], "asked"),
        ("block", [2, 3, 2, 3], "asked"),
        ("block", [1, 3, 1, 3], "asked"),
        ("block", [1, 2, 1, 1], "asked"),
        ("block", [0, 1, 1, 1], "used"),
        ("block", [-1, 1, 1, 1], "asked"),
        ("block", [0, 2, 2, 2], "asked"),
        ("block", [1.5, 2, 1, 2], "used"),
        ("trial", [3, 9, 10], "asked"),
        ("trial", [3, 9], "used"),
        ("trial", [3, 9, 9], "used"),
        ("best_trial", [3, 9, 10], "used"),
        ("trial", UNEVEN, "asked"),
        ("trial", [1, 1, 2, 3, 3, 3, 4, 5, 5, 6, 6, 6], "left out"),
        ("trial", [2, 2, 3, 3, 3, 3, 4, 5, 5, 6, 6, 6], "asked"),
        ("id_of_firm", [3, 9, 4], "asked"),
        ("total_id", [3, 9, 4], "left out"),
        ("n_plot", [3, 9, 4], "used"),
        ("year", [1500, 2100, 1800], "left out"),
        ("year", [1499, 2000, 1800], "asked"),
        ("year", [1700, 2101, 1800], "asked"),
        ("year", [1.5, 3, 2], "used"),
        ("week", mixed(*range(40, 54), 41), "left out"),
        ("week", mixed(*range(41, 55), 42), "asked"),
        ("week", [0, 1, 2, 1], "asked"),
        ("week", [1, 2, 4, 1], "asked"),
        ("harvest_week", [1, 2, 3, 1], "used"),
        ("harvest_week", [1, 2, 1, 2], "asked"),
        ("visit", [1, 2, 3, 1], "asked"),
        ("hour", [1, 2, 3, 1], "used"),
        ("time", [1, 2, 3, 4, 5] * 2, "asked"),
        ("pweight", [0, 2.5, 1], "asked"),
        ("pweight", [-0.5, 2.5, 1], "used"),
        ("Unnamed: 0", [7.5, 2, 1], "left out"),
        ("v", [200101, 200203, 200105, 200112, 200307, 200401], "left out"),
        ("v", [200101, 200203, 200105, 200112, 200307], "used"),
        ("uptime", [20000, 30001, 30007], "left out"),
        ("uptime", [20000, 30011, 30007], "used"),
    ],
)
def test_keys(name, values, expected):
    assert fate(name, values) == expected


def test_an_unnamed_column_after_the_first():
    table = pd.DataFrame({"a": NOISE[:8], "Unnamed: 1": NOISE[8:16], "Unnamed: 2": range(8)})
    assert "column 2 has no name, so it" in stops(observations, table)
    assert observations(table, exclude="column2").labels == ("a",)


TENS = mixed(*range(10), 4, 7)  # Ten levels, with a range of 9.


@pytest.mark.parametrize(
    ("others", "codes", "is_asked"),
    [
        (TENS, [37] * 3, True),
        (TENS, [36] * 3, False),
        (TENS, [37] * 2, False),
        (TENS, [37.5] * 3, False),
        (TENS, [-28] * 3, True),
        ([0, 1, 2, 3, 4, 5, 6, 7, 9], [80] * 3, False),
        ([71 + value for value in TENS], [99], True),
        ([72 + value for value in TENS], [99], False),
        ([85 + value for value in TENS], [99] * 2, True),
        ([86 + value for value in TENS], [99] * 2, False),
        ([40, 45, 49, 49, 41], [99], True),
        ([40, 45, 50, 49, 41], [99], False),
        ([-9 + 1, 45, 20, 41, 3], [99], True),
        ([-10, 45, 20, 41, 3], [99], False),
        ([1, 2, 3, 1], [99], False),
        ([1, 1, 1, 1, 1], [99], True),
        ([1], [99] * 5, False),
        ([0, 500, 70, 3, 12], [-9], True),
        ([-0.5, 500, 70, 3, 12], [-9], False),
        ([1 + value for value in TENS], [-1] * 3, True),
        ([0.5, *TENS], [-1] * 3, True),
        (TENS, [-1] * 3, False),
        ([1, 2, 3, 4], [-1] * 3, False),
        ([1 + value for value in TENS], [-1] * 2, False),
        ([0, 5, 5, 5, 3], [9], True),
        ([0, 5, 5, 2, 3], [9], False),
        ([0, 6, 6, 6, 3], [9], False),
        ([0, *[7] * 7], [9] * 3, True),
        ([0, *[7] * 7], [9] * 2, False),
        ([0, *[8] * 7], [9] * 3, False),
        ([-1, 5, 5, 5, 3], [9], False),
        ([0.5, 5, 5, 5, 3], [9], False),
        ([5, 5, 5] + [1, 2] * 28, [9], True),
        ([5, 5, 5] + [1, 2] * 29, [9], False),
        (TENS, [96, 99], True),
        ([5 * value for value in TENS], [95, 99], False),
        ([5 * value for value in TENS], [97.5, 99], False),
    ],
)
def test_codes(others, codes, is_asked):
    assert bool(stops(observations, np.array([*others, *codes]))) == is_asked


@pytest.mark.parametrize("rows", [2049, 2100, 3071])
def test_a_code_in_the_last_rows_of_a_long_column(rows):
    assert "999" in stops(observations, np.append(np.resize(NOISE, rows - 1), 999))


def test_an_infinite_value_in_a_later_block():
    blocks = np.resize(NOISE, (5, 9000, 2))
    blocks[4, 10, 1] = -np.inf
    assert "row 36011: column 2 holds -inf" in stops(observations, iter(blocks))


def sawtooth(rows, period, step=0.01):
    """Levels whose steps are equal in size, and turn once in each `period`."""
    return 50 * np.exp(np.cumsum(np.where(np.arange(rows) // period % 2, -step, step)))


def drifting(rows, step=0.01):
    """Two steps up and one down, and then three up and two down: a trend that often turns."""
    return 50 * np.exp(np.cumsum(np.resize([1, 1, -1, 1, 1, 1, -1, -1], rows) * step))


@pytest.mark.parametrize(
    ("columns", "is_asked"),
    [
        ([drifting(20, 0.02) * 1.01 ** np.arange(20)] * 2, True),
        ([drifting(19, 0.02) * 1.01 ** np.arange(19)] * 2, False),
        ([drifting(80, 0.24)] * 2, True),
        ([drifting(80, 0.26)] * 2, False),
        ([drifting(80, 0.09)], True),
        ([drifting(80, 0.11)], False),
        ([drifting(80), drifting(80), NOISE[:80]], True),
        ([drifting(80), 50 + NOISE[:80]], False),
        ([drifting(80) - 50.6] * 2, False),
        ([drifting(40).repeat(3)] * 2, False),
        ([sawtooth(40, 4)] * 2, True),
        ([sawtooth(40, 4)], False),
        ([sawtooth(100, 4)] * 2, False),
        ([sawtooth(40, 6)] * 2, False),
    ],
)
def test_levels(columns, is_asked):
    assert bool(stops(observations, np.transpose(columns))) == is_asked


def prices_of(steps, days=None):
    table = pd.DataFrame({"elm": 50 * np.exp(np.cumsum([0, *steps]))})
    return (
        table if days is None else table.set_axis(pd.Timestamp("2020") + pd.to_timedelta(days, "D"))
    )


def wiggles(count, size=0.01):
    """Their usual move is 1.4826 times `size`."""
    return list(np.resize([size, -size], count))


@pytest.mark.parametrize(
    ("steps", "is_asked"),
    [
        ([*wiggles(9), np.log(2)], True),
        ([*wiggles(8), np.log(2)], False),
        ([*wiggles(8), *[0] * 3, np.log(2)], False),
        ([*wiggles(12, 0.077), np.log(2)], True),
        ([*wiggles(12, 0.079), np.log(2)], False),
        ([*wiggles(12), np.log(1.5) + 0.044], True),
        ([*wiggles(12), np.log(1.5) + 0.045], False),
        ([*wiggles(12, 0.03), np.log(1.41)], True),
        ([*wiggles(12, 0.03), np.log(1.39)], False),
        ([*wiggles(12, 0.001), np.log(1.91)], True),
        ([*wiggles(12, 0.001), np.log(1.89)], False),
        ([*wiggles(12, 0.16), 2.4], True),
        ([*wiggles(12, 0.17), 2.4], False),
        ([*wiggles(10), *[0] * 20], True),
        ([*wiggles(9), *[0] * 20], False),
        ([*wiggles(30), *[0] * 19], False),
        ([0.01, 0] * 12 + [0.01] + [0] * 21, True),
        ([0.01, 0, 0] * 12 + [0.01] + [0] * 60, False),
    ],
)
def test_jumps_and_frozen_prices(steps, is_asked):
    assert bool(stops(history, prices_of(steps), prices=True)) == is_asked


@pytest.mark.parametrize(
    ("moving", "still", "days_apart", "is_asked"),
    [(40, 5, 7, True), (40, 4, 7, False), (13, 5, 7, False), (40, 7, 4, True), (40, 9, 3, False)],
)
def test_frozen_dated_prices(moving, still, days_apart, is_asked):
    days = days_apart * np.arange(moving + still + 1)
    table = prices_of([*wiggles(moving), *[0] * still], days)
    assert bool(stops(history, table, prices=True)) == is_asked


@pytest.mark.parametrize(
    ("usual", "gap", "holes"), [(1, 14, 0), (1, 15, 1), (30, 105, 0), (30, 106, 1)]
)
def test_holes_and_ended_prices(usual, gap, holes):
    table = prices_of(wiggles(20), [*range(0, 20 * usual, usual), 19 * usual + gap])
    assert history(table, prices=True).across_holes == holes
    found = history(table.assign(oak=table.elm[:-1]), prices=True)
    assert bool(stops(found.latest_prices)) == bool(holes)


@pytest.mark.parametrize(("missing", "has_ended"), [(10, False), (11, True)])
def test_ended_prices_without_dates(missing, has_ended):
    table = prices_of(wiggles(30))
    found = history(table.assign(oak=table.elm[:-missing]), prices=True)
    assert bool(stops(found.latest_prices)) == has_ended


def test_prices_that_cannot_be_used():
    table = prices_of(wiggles(3))
    assert "no price for oak" in stops(
        history(table.assign(oak=np.nan).values, labels=["elm", "oak"], prices=True).latest_prices
    )
    assert "`prices=True`" in stops(history(table).latest_prices)
    assert "needs two prices" in stops(history, table[:1], prices=True)
    assert "row 3: the price of elm is 0" in stops(history, {"elm": [2, 1, 0]}, prices=True)
    assert history({"elm": [0.5, 0.25]}, prices=True).values.shape == (1, 1)


@pytest.mark.parametrize(
    ("gains", "losses", "is_asked"),
    [(20, 0, False), (21, 0, True), (100, 1, False), (101, 1, True)],
)
def test_returns_that_hardly_ever_lose(gains, losses, is_asked):
    assert bool(stops(history, [0.5] * gains + [-0.5] * losses + [0] * 5)) == is_asked


@pytest.mark.parametrize(("rows", "kept"), [(16, 15), (19, 6)])
def test_a_calendar_needs_five_regular_pauses(rows, kept):
    table = prices_of(wiggles(rows - 1))
    assert (
        len(
            history(
                table.assign(oak=table.elm[3::3] if rows == 16 else table.elm[::3]), prices=True
            ).values
        )
        == kept
    )


def test_the_sparsest_calendar_rules():
    table = prices_of(wiggles(60))
    found = history(table.assign(oak=table.elm[::2], ash=table.elm[::6]), prices=True)
    assert "price of ash: 11 of 61" in found.notes[0]


@pytest.mark.parametrize(
    ("width", "inside", "rows", "is_asked"),
    [
        (0.09, 1, 10, True),
        (0.09, 1, 9, False),
        (0.11, 1, 30, False),
        (0.45, 2, 30, True),
        (0.55, 2, 30, False),
    ],
)
def test_bars(width, inside, rows, is_asked):
    low = drifting(rows)
    shares = {"p": np.resize([0.3, 0.6], rows), "q": np.resize([0.7, 0.2], rows)}
    between = {name: low * (1 + width * shares[name]) for name in [*shares][:inside]}
    table = {"l": low, "h": low * (1 + width), **between}
    assert bool(stops(history, table, prices=True)) == is_asked
    assert not stops(history, table, prices=True, columns="*")


def test_an_asset_that_moves_slowly_between_two_others():
    low = drifting(30)
    table = {"l": low, "h": low * 1.05, "p": low * np.resize([1.02, 1.029], 30)}
    assert not stops(history, table, prices=True)


@pytest.mark.parametrize(("good", "is_asked"), [(5, False), (6, True)])
def test_returns_with_a_cell_that_is_no_date(good, is_asked):
    dates = [f"2020-01-{day:02}" for day in range(1, good + 1)]
    assert bool(stops(history, {"date": [*dates, "soon"], "r": NOISE[: good + 1]})) == is_asked


def test_notes_on_order_and_repeats():
    table = pd.DataFrame({"date": pd.date_range("2020", periods=8), "r": NOISE[:8]})
    moved, repeated = "the rows were put in the order of their dates", "left out 1 repeated row"
    assert history(table).notes == ()
    assert history(table[::-1]).notes == (moved,)
    assert history(table.iloc[[0, 1, 1, 2]]).notes == (repeated,)
    assert history(table.iloc[[1, 2, 1, 0]]).notes == (moved, repeated)


def test_assets_in_long_form_can_be_chosen_and_excluded():
    days = pd.date_range("2020", periods=4).repeat(3)
    table = pd.DataFrame({"date": days, "asset": [*"cab"] * 4, "r": NOISE[:12]})
    assert (
        history(table, exclude="b").labels == observations(table, exclude="b").labels == ("a", "c")
    )
    assert np.array_equal(history(table, columns="c,a").values, NOISE[:12].reshape(4, 3)[:, :2])
    assert "no column z" in stops(history, table, exclude="z")
    assert "leaves no asset" in stops(history, table, exclude="a,b,c")
    assert "row 2: the asset has no name" in stops(history, table.replace("a", None))
    assert observations(table[:4]).labels == ("r",)


@pytest.mark.parametrize(
    ("matrix", "is_asked"),
    [
        ([[1, 2], [2, 4]], True),
        ([[1, 2], [2, 3.9]], False),
        ([[0, 0], [0, 4]], False),
        ([[0.5, 0.1], [0.10005, 0.5]], True),
        ([[0.5, 0.1], [0.1002, 0.5]], False),
        ([[1, np.nan], [0.5, 1]], False),
        ([[1, 0.2, 0.3], [np.nan, 1, 0.4], [np.nan, np.nan, 1]], True),
        ([[1, 0.2, np.nan], [np.nan, 1, 0.4], [np.nan, np.nan, 1]], False),
        ([[1, 5, 3], [5, 1, 4], [3, 4, 1]], True),
        ([[2.5]], False),
    ],
)
def test_matrices(matrix, is_asked):
    assert bool(stops(observations, matrix)) == is_asked


@pytest.mark.parametrize(
    ("rows", "is_asked"), [("abc", True), ("ab", False), ("abb", False), ("abz", False)]
)
def test_rows_named_like_columns(rows, is_asked):
    table = pd.DataFrame(NOISE[: 4 * len(rows)].reshape(-1, 4), [*rows], [*"abcd"])
    assert bool(stops(observations, table)) == is_asked


DATA = pd.DataFrame(NOISE[:120].reshape(40, 3) + 20, [f"s{row}" for row in range(40)])


@pytest.mark.parametrize(
    ("label", "row", "is_asked"),
    [
        ("Summe", DATA.sum() * 1.0009, True),
        ("Summe", DATA.sum() * 1.0011, False),
        ("sd", DATA.std().round(2), True),
        ("sd", DATA.std(ddof=0).round(6), True),
        ("sd", DATA.std().round(2) + 0.01, False),
        ("var", DATA.var().round(6), True),
        ("n", DATA.count(), True),
        ("2020 total", DATA[10:20].sum(), True),
        ("median", DATA.median() + 0.3, False),
        ("mean", [DATA[0].mean(), np.nan, np.nan], True),
        ("mean", [np.nan] * 3, False),
        ("s99", DATA.mean().round(3), True),
        ("s99", DATA.mean().round(2), False),
    ],
)
def test_summaries_among_the_rows(label, row, is_asked):
    table = pd.concat([DATA[:20], pd.DataFrame([list(row)], [label]), DATA[20:]])
    assert stops(observations, table)[:20] == ("row 21: this row sum" if is_asked else "")


def test_several_summaries_at_either_end():
    rows, extra = DATA.to_numpy(), DATA.agg(["mean", "std", "sem"]).to_numpy()
    summaries = np.array([extra[0].round(1), extra[1].round(1), extra[2].round(2)])
    assert "row 3: " in stops(observations, pd.DataFrame([*summaries, *rows]))
    assert "row 43: " in stops(observations, pd.DataFrame([*rows, *summaries]))


@pytest.mark.parametrize(
    ("labels", "is_asked"), [("x,y,Total", True), ("Total,Total,Total", False)]
)
def test_a_last_row_named_total(labels, is_asked):
    assert bool(stops(observations, {"s": labels.split(","), "a": NOISE[:3]})) == is_asked


@pytest.mark.parametrize(
    ("name", "keys", "is_asked"),
    [
        ("who", "abcde|abcde", True),
        ("who", "abcd|abcd", False),
        ("who", "abcde|abcd", True),
        ("who", "abcdef|abcd", False),
        ("who", "abcde|abcdee", False),
        ("subject", "ab|ab", True),
        ("subject", "aab|ccd", True),
        ("subject", "aab|ccde", False),
    ],
)
def test_repeated_keys(name, keys, is_asked):
    first, second = keys.split("|")
    groups = ["p"] * len(first) + ["q"] * len(second)
    table = {name: [*first, *second], "g": groups, "y": NOISE[: len(groups)]}
    assert bool(stops(observations, table, by="g", independent=True)) == is_asked


def test_a_subject_that_repeats_without_groups():
    table = {"subject": [*"aabbc", None], "y": NOISE[:6]}
    assert "for 2 of its 3 values" in stops(observations, table, independent=True)


@pytest.mark.parametrize(
    ("levels", "is_asked"),
    [
        ("East East east", True),
        ("East East East.", True),
        ("East East east east", False),
        ("Aaa Aaa aaa", False),
    ],
)
def test_levels_that_differ_by_letter_case(levels, is_asked):
    table = {"g": levels.split(), "y": NOISE[: len(levels.split())]}
    assert ("both 'East' and" in stops(observations, table, by="g")) == is_asked
    assert not stops(observations, table, by="g", factors="g")


@pytest.mark.parametrize(
    ("codes", "is_asked"), [([1, 2, 3] * 2, True), ([1, 2, 3, 1, 2], False), ([1, 2, 4] * 3, False)]
)
def test_coded_predictors(codes, is_asked):
    assert bool(stops(model_columns, {"diet": codes})) == is_asked
    assert not stops(model_columns, np.array(codes))


@pytest.mark.parametrize(
    ("codes", "is_asked"),
    [
        ([0, 1] * 10, True),
        ([0, 1] * 9, False),
        ([0, 0, 1] * 10, False),
        ([1] * 30, False),
        ([0] * 20 + [1] * 19, True),
        ([0] * 20 + [1] * 18, False),
    ],
)
def test_columns_that_divide_the_draws(codes, is_asked):
    assert bool(stops(chains, {"mu": NOISE[: len(codes)], "k": codes})) == is_asked


def test_chains_in_text_and_their_lengths():
    assert "`chain_column=" in stops(chains, {"mu": NOISE[:5], "k": [*"aaabb"]})
    assert chains({"mu": NOISE[:4], "chain": [1, 1, 2, 2], "k": [*"aaab"]}).draws.shape == (2, 2, 1)
    assert chains({"mu": NOISE[:4], "chain": [1, 1, 2, 2]}).notes == ()
    assert "left out 1" in chains({"mu": NOISE[:3], "chain": [1, 1, 2]}).notes[0]
    assert "row 2: this draw lacks" in stops(chains, {"mu": NOISE[:3], "chain": ["a", None, "b"]})
    assert "after the warm-up" in stops(chains, {"mu": NOISE[:3]}, warm_up=3)


def test_the_bookkeeping_of_samplers():
    draws = NOISE[:12].reshape(2, 6)
    counts = {"chain": np.repeat([1, 2], 6), "iter": np.tile(range(10, 70, 10), 2)}
    stan = {"lp__": -draws.ravel(), "divergent__": np.arange(12) // 11, "b.1": draws.ravel()}
    found = chains(pd.DataFrame(counts | stan).sample(frac=1, random_state=1))
    assert found.variables == ["lp__", "b[1]"] and np.array_equal(found.draws[..., 1], draws)
    assert np.argwhere(found.divergent).tolist() == [[1, 5]]
    assert chains({"lp__": [0, 0], "mu": [0.5, 0.2]}).variables == ["mu"]
    assert chains({"k": [5, 10, 15, 20, 25], "mu": NOISE[:5]}).variables == ["mu"]
    assert chains({"k": [5, 10, 15, 20], "mu": NOISE[:4]}).variables == ["k", "mu"]
    long = pd.DataFrame(counts | {"a": draws.ravel(), "b": -draws.ravel()}).melt([*counts])
    assert np.array_equal(chains(long[::-1]).draws, np.stack([draws, -draws], axis=-1))
    assert "same chains and iterations" in stops(chains, long[1:])
    wide = chains({"mu.chain1": draws[0], "mu.chain2": draws[1]})
    assert wide.variables == ["mu"] and np.array_equal(wide.draws[..., 0], draws)


def test_the_counter_that_is_named_so_orders_the_draws():
    table = {"step": [3, 1, 2, 6, 4, 5], "line": range(6), "mu": NOISE[:6]}
    assert chains(table).draws.ravel().tolist() == NOISE[[1, 2, 0, 4, 5, 3]].tolist()


def test_an_index_of_draws_counts_only_if_it_is_named():
    frame = pd.DataFrame({"mu": NOISE[:4]}, [0, 1, 0, 1])
    assert chains(frame).draws.shape == (1, 4, 1) and chains(frame).variables == ["mu"]
    assert chains(frame.rename_axis("chain")).draws.shape == (2, 2, 1)


def test_long_form_with_as_many_dates_as_assets():
    days = pd.date_range("2020", periods=4).repeat(5)
    table = pd.DataFrame({"date": days, "asset": [*"abcde"] * 4, "r": NOISE[:20]})
    assert np.array_equal(history(table).values, NOISE[:20].reshape(4, 5))


def test_counts_after_distinct_years_are_no_months():
    table = {"year": range(2000, 2008), "wins": [3, 1, 4, 1, 5, 9, 2, 6], "r": NOISE[:8]}
    assert history(table, prices=False).labels == ("wins", "r")


def test_a_level_that_reaches_zero_late_is_no_price():
    assert not stops(observations, np.transpose([[*drifting(80), 0]] * 2), na="NA")
