"""The hierarchical model, against JAGS, quadrature and simulation-based calibration."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from calibration import DRAWS, least_p_value
from command import run, run_json
from variate import InputError, diagnostics, gibbs, invwishart
from variate._kernels.mcmc.group_effects import GroupEffects
from variate._kernels.mcmc.group_rows import absorb_rows
from variate._kernels.mcmc.hierarchical_sweep import HierarchicalSweeper
from variate._kernels.random.variates import Bits

ROOT = Path(__file__).parents[2]
CHICKS = ROOT / "examples" / "data" / "chickweight.csv"
DATA = pd.read_csv(CHICKS)
STUDY_FILES = ROOT / "tests" / "reference" / "studies"
STUDIES = json.loads((STUDY_FILES / "expected.json").read_text())
SHORT = {"n": 30, "chains": 2, "burn_in": 20, "seed": 1}


def fit(data=DATA, **options):
    return gibbs.hierarchical(data["weight"], data[["Time"]], data["Chick"], **options)


@pytest.mark.parametrize("name", [name for name in STUDIES if name.startswith("hierarchical")])
def test_the_command_agrees_with_jags(name):
    report = run_json(*STUDIES[name]["command"], "-n", 5000, "--seed", 1, cwd=STUDY_FILES)
    rows = {row["variable"]: row for row in report["summary"]}
    assert report["converged"]
    for variable, expected in STUDIES[name]["right"]["summary"].items():
        error = math.hypot(rows[variable]["mcse_mean"], expected["mcse"])
        assert abs(rows[variable]["mean"] - expected["mean"]) < 4 * error, variable
        assert rows[variable]["sd"] == pytest.approx(expected["sd"], rel=0.08), variable


def test_moving_an_origin_changes_only_the_intercept():
    plain, moved = fit(**SHORT), fit(DATA.assign(Time=DATA["Time"] + 2015), **SHORT)
    assert moved["b"] @ [[1, 0], [2015, 1]] == pytest.approx(plain["b"], abs=1e-6)
    assert moved["D"][..., 1, 1] == pytest.approx(plain["D"][..., 1, 1], rel=1e-8)
    assert moved["sd"] ** 2 == pytest.approx(np.einsum("...ii->...i", moved["D"]))


def test_calendar_years_leave_the_slopes_variance_covered():
    rng, (firm, elapsed) = np.random.default_rng(1), np.divmod(np.arange(30 * 8), 8)
    covered = converged = 0
    for seed in range(200):
        level, slope = rng.normal([50, 2], [5, 0.7], (30, 2)).T
        sales = level[firm] + slope[firm] * elapsed + rng.normal(0, 1.5, len(firm))
        year = {"year": 2015 + elapsed}
        run = gibbs.hierarchical(sales, year, firm, n=300, variables="D[year,year]", seed=seed)
        covered += run.summary[0].q2_5 < 0.7**2 < run.summary[0].q97_5
        converged += not run.unconverged
    assert covered >= 180 and converged == 200


def test_a_term_that_is_constant_within_each_group_is_fixed():
    table = pd.read_csv(STUDY_FILES / "body_weight.csv")

    def model(**terms):
        return gibbs.hierarchical(
            table.weight, table[["Time", "Diet"]], table.Rat, **terms, **SHORT
        )

    asked, made = model(fixed="Diet"), model()
    assert (asked.made_fixed, made.made_fixed) == ((), ("Diet",))
    assert (made.predictors, made.fixed) == (("Intercept", "Time"), ("Diet=B", "Diet=C"))
    assert np.array_equal(asked.draws, made.draws)
    crossed = model(terms=["Time*Diet"])
    assert crossed.predictors == made.predictors and len(crossed.fixed) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--y", "weight", "--by", "Chick,Diet"], "nested and crossed groups are outside"),
        (["--y", "heavy", "--by", "Chick"], "not normal are outside"),
        (["--y", "weight", "--x", "Time", "--fixed", "Time", "--by", "Chick"], "cannot both vary"),
    ],
)
def test_models_that_are_outside_the_product_say_so(options, message):
    table = DATA.assign(heavy=(DATA.weight > 100).astype(int)).to_csv(index=False)
    assert message in run("gibbs", "hierarchical", "-", *options, stdin=table, status=2).stderr


def test_varying_intercepts_agree_with_quadrature():
    """With B and b integrated out, the posterior of the two sds has a closed form."""
    group = np.repeat(np.arange(6), [1, 2, 3, 5, 8, 1])
    rng = np.random.default_rng(2)
    y = rng.normal(size=6)[group] + rng.normal(size=20)
    sizes = np.bincount(group)
    means = np.bincount(group, y) / sizes
    tau, sigma = np.meshgrid(np.geomspace(1e-5, 1e3, 600), np.geomspace(0.1, 10, 200))
    weights = 1 / (tau[..., None] ** 2 + sigma[..., None] ** 2 / sizes)
    centre = (weights * means).sum(-1) / weights.sum(-1)
    squares = (weights * (means - centre[..., None]) ** 2).sum(-1)
    squares += ((y - means[group]) ** 2).sum() / sigma**2
    mass = np.sqrt(weights.prod(-1) / weights.sum(-1)) * sigma**-14 * np.exp(-squares / 2)
    mass *= tau * stats.t.pdf(tau, 2, scale=10 * y.std(ddof=1))
    result = gibbs.hierarchical(y, None, group, n=10_000, seed=1)
    drawn = [result["B"][..., 0], np.log(result["D"][..., 0, 0]), np.log(result["sigma"])]
    rows = diagnostics.summarize(np.stack(drawn, axis=-1))
    for row, values in zip(rows, [centre, np.log(tau**2), np.log(sigma)], strict=True):
        assert abs(row.mean - (mass * values).sum() / mass.sum()) < 4 * row.mcse_mean


def calibration_ranks(reach_error=1.0, df_error=0):
    """Of the kernel, since the model's own prior takes its scale from the data.

    Three coefficients that vary and one that is fixed, predictors far from zero, and groups from
    one row up. Under a flat prior any B will do, and here it is 0. σ has no proper prior, so very
    many rows of residuals pin it at 1.
    """
    rng, k, reach = np.random.default_rng(3), 3, 0.5
    group = np.repeat(np.arange(7), [1, 1, 2, 3, 4, 6, 9])
    x = np.column_stack([np.ones(len(group)), rng.normal([3, -1], 1, (len(group), 2))])
    fixed = rng.normal(size=len(group))
    upper = np.triu_indices(k)
    for _ in range(250):
        psi = 2 * (reach * rng.normal(size=k)) ** 2
        spread = stats.invwishart.rvs(k + 1, np.diag(psi), random_state=rng)
        b = rng.multivariate_normal(np.zeros(k), spread, 7, method="cholesky")
        y = (x * b[group]).sum(axis=1) + rng.normal(size=len(group))
        rows, triangles = np.column_stack([x, fixed, y]), np.zeros((7, k, k + 2))
        absorb_rows(rows, group, triangles)
        within = np.linalg.qr(np.vstack([rows[:, k:], [0, 1e6]]), mode="r")
        bits, sweeps = Bits(rng.bit_generator), 6 * (DRAWS + 5)
        effects = GroupEffects(bits, triangles.T.copy(), np.ascontiguousarray(within))
        sweeper = HierarchicalSweeper(bits, effects, np.eye(k), 1.0)
        sweeper.set_model(1e12, 2.0, reach * reach_error)
        df = k + 1 + 7 + df_error
        factors = invwishart.sample(df, np.eye(k), sweeps, rng=rng, emit="cholesky")
        means, deviations = np.empty((k + 1, sweeps)), np.empty((k, 7, sweeps))
        assert sweeper.run(means, deviations, factors, np.empty(sweeps))
        kept = slice(30, None, 6)
        drawn = factors[kept] @ factors[kept].mT
        yield [
            *(drawn < spread).sum(axis=0)[upper],
            (np.linalg.det(drawn) < np.linalg.det(spread)).sum(),
            *(means[:, kept] < 0).sum(axis=1),
            *((means[:k] + deviations[:, 0])[:, kept] < b[0, :, None]).sum(axis=1),
        ]


def test_the_sweep_is_calibrated():
    assert least_p_value(list(calibration_ranks())) > 0.01


@pytest.mark.parametrize("fault", [{"reach_error": 2}, {"df_error": 2}])
def test_calibration_catches_a_planted_fault(fault):
    assert least_p_value(list(calibration_ranks(**fault))) < 1e-4


@pytest.mark.parametrize(("start", "slope_sd"), [(0, 0), (2000, 0), (2000, 1)])
def test_it_mixes_when_d_is_small_or_nearly_singular(start, slope_sd):
    rng = np.random.default_rng(1)
    group, time = np.divmod(np.arange(400), 10)
    y = rng.normal(1, slope_sd, 40)[group] * time + rng.normal(size=400)
    result = gibbs.hierarchical(y, time + start, group, n=1000, seed=1)
    assert min(row.ess_bulk for row in result.summary[:2]) > 3000
    assert min(row.ess_bulk for row in result.summary) > 300


def test_units_and_the_order_of_rows_change_nothing_else():
    plain = fit(**SHORT)
    other = DATA.assign(weight=DATA["weight"] * 1e-9 + 1e-7, Time=DATA["Time"] * 1e6)[::-1]
    moved = fit(other, **SHORT)
    assert (moved["b"] - [1e-7, 0]) / [1e-9, 1e-15] == pytest.approx(plain["b"], abs=1e-6)
    assert moved["sigma"] == pytest.approx(plain["sigma"] * 1e-9, rel=1e-8, abs=0)
    assert plain.prior.sd_scales == pytest.approx(
        10 * DATA["weight"].std() / np.array([1, DATA["Time"].std()])
    )


def test_predictions_use_the_group_or_draw_a_new_one():
    new = {"Time": [10, 10, 20, 10]}
    result = fit(predict=new, predict_by=[7.0, "new", "new", None], n=2000, seed=1)
    assert result.rows_in_new_groups == 3
    assert np.array_equal(result["b"][:, :9], fit(n=9, seed=1)["b"])
    y, noise = result["y"][..., 0], result["sigma"]
    assert (
        stats.kstest(((y[..., 0] - result["b"][:, :, 6] @ [1, 10]) / noise).ravel(), "norm")[1]
        > 0.01
    )
    x = np.array([[1, 10], [1, 20], [1, 10]])
    together = np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1]])
    cov = (x @ result["D"] @ x.T) * together + noise[..., None, None] ** 2 * np.eye(3)
    white = np.linalg.solve(np.linalg.cholesky(cov), (y[..., 1:] - result["B"] @ x.T)[..., None])
    assert np.cov(white.reshape(-1, 3).T) == pytest.approx(np.eye(3), abs=0.05)


def test_incomplete_rows_are_left_out_and_counted():
    extra = pd.DataFrame({"weight": [None, 1, 1], "Time": [1, None, 1], "Chick": [99, 1, None]})
    result = fit(pd.concat([DATA, extra]).astype(float), **SHORT)
    assert result.rows == (578, 0, 1, 2)
    assert np.array_equal(result.draws, fit(**SHORT).draws)


def test_moments_that_two_groups_cannot_give_are_not_estimated():
    few, more = (fit(DATA[DATA["Chick"] <= count], **SHORT).summary[2] for count in (3, 4))
    assert (few.sd, math.isfinite(few.mean), math.isfinite(more.sd)) == (math.inf, True, True)


def test_replicates_at_one_point_show_sigma():
    group = np.arange(40) // 2
    y = np.random.default_rng(1).normal(size=40)
    assert 0.5 < gibbs.hierarchical(y, group * 0.1, group, **SHORT)["sigma"].mean() < 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (DATA[DATA["Chick"] == 1], "in 1 group"),
        (DATA[DATA["Time"] <= 2], "nothing shows that sigma is above 0"),
        (DATA.assign(Time=3), "Time is constant"),
    ],
)
def test_unusable_data(data, message):
    with pytest.raises(InputError, match=message):
        fit(data, **SHORT)


def test_the_command_predicts_and_draws_a_forest(tmp_path):
    model = "gibbs", "hierarchical", CHICKS, "--y", "weight", "--x", "Time", "--by", "Chick"
    options = "-n", 50, "--seed", 1, "--predict", "-", "--plot", tmp_path / "run.pdf"
    done = run(*model, *options, "--format", "json", stdin="chick,time\n3,22\nother,22\n")
    expected = fit(predict=[22, 22], predict_by=[3, "other"], n=50, seed=1).summary
    found = json.loads(done.stdout)["summary"]
    assert [(row["variable"], row["q50"]) for row in found] == [(r[0], r.q50) for r in expected]
    assert "1 row whose Chick is not in the data" in done.stderr
    assert (tmp_path / "run.pdf").stat().st_size > 10_000


def small_panel(groups, rows=12):
    rng = np.random.default_rng(5)
    by, x = np.repeat(np.arange(groups), rows), rng.normal(size=groups * rows)
    return x + 5 * by + 0.1 * rng.normal(size=len(x)), x, by


def test_a_new_row_of_each_known_group_is_predicted_from_that_group():
    y, x, by = small_panel(4)
    run = gibbs.hierarchical(y, x, by, predict=np.zeros(4), predict_by=[0, 1, 2, 3], seed=1)
    predictions = [row for row in run.summary if row.variable.startswith("y[")]
    assert [row.mean for row in predictions] == pytest.approx([0, 5, 10, 15], abs=0.2)
    assert run.rows_in_new_groups == 0


def test_few_groups_leave_heavy_tails_only_in_what_they_hide():
    """Two groups give one contrast of intercepts, so the mean and the sd are like a t on 3 df."""
    y, x, by = small_panel(2)
    fixed = pd.DataFrame({"u": x + 3, "v": np.cos(7 * x), "w": np.sin(5 * x)})
    rows = {row.variable: row for row in gibbs.hierarchical(y, None, by, fixed=fixed).summary}
    assert math.isfinite(rows["sd[Intercept]"].sd) and rows["D[Intercept,Intercept]"].sd == math.inf


def test_a_term_that_takes_the_last_contrast_leaves_the_means_no_sd():
    y, x, by = small_panel(2)
    fixed = pd.DataFrame({"u": x, "arm": 2.5 * by, "v": np.cos(7 * x)})
    rows = {row.variable: row for row in gibbs.hierarchical(y, None, by, fixed=fixed).summary}
    assert rows["B[Intercept]"].sd == rows["B[arm]"].sd == math.inf
    assert math.isfinite(rows["B[u]"].sd + rows["B[v]"].sd)


def test_new_rows_without_a_group_are_each_in_a_new_one():
    y, x, by = small_panel(8)

    def correlation(**options):
        run = gibbs.hierarchical(y, x, by, predict=np.zeros(2), seed=1, **options)
        return stats.spearmanr(run["y"].reshape(-1, 2)).statistic

    # Only the uncertain mean of the 8 groups is shared, unless the rows name one new group.
    assert correlation() == pytest.approx(1 / 9, abs=0.04)
    assert correlation(predict_by=["new", "new"]) > 0.99


def test_moving_the_responses_origin_moves_only_the_intercept():
    y, x, by = small_panel(6)
    near, far = (gibbs.hierarchical(y + shift, x, by, n=200, seed=1) for shift in (0, 1e9))
    np.testing.assert_allclose(far["B"] - [1e9, 0], near["B"], atol=1e-3)


def test_a_response_that_a_fixed_term_fits_exactly_is_refused():
    _, x, by = small_panel(4)
    with pytest.raises(InputError, match="exactly"):
        gibbs.hierarchical(2 * x + by, None, by, fixed={"dose": x})


def test_the_coefficients_share_their_axis_with_d_unless_some_are_fixed():
    y, x, by = small_panel(6)
    assert gibbs.hierarchical(y, x, by, n=20).to_arviz().posterior["B"].dims[-1] == "predictor"


def test_a_factors_own_levels_stand_in_for_the_intercept():
    """So moving a predictor's origin changes only their coefficients."""
    y, x, by = small_panel(8)

    def slope(origin):
        table = pd.DataFrame({"side": np.tile(["l", "r"], 48), "time": x + origin})
        return gibbs.hierarchical(y, table, by, intercept=False, n=200, seed=1)["B"][..., -1]

    np.testing.assert_allclose(slope(2000), slope(0), atol=1e-5)


def test_a_slopes_sd_keeps_its_moments_where_only_the_intercepts_lacks_them():
    y, x, by = small_panel(3)
    fixed = {"arm": 2.5 * (by == 1), "site": 1.5 * (by == 2)}
    rows = {row.variable: row for row in gibbs.hierarchical(y, {"t": x}, by, fixed=fixed).summary}
    assert rows["sd[Intercept]"].sd == math.inf and math.isfinite(rows["sd[t]"].sd)


def test_a_predictor_of_new_rows_may_be_text_in_any_container():
    y, x, by = small_panel(4)
    sides = np.tile(["l", "r"], 24)

    def predicted(new_sides):
        options = {"predict": {"side": new_sides}, "predict_by": [0, 0], "n": 20, "seed": 1}
        return gibbs.hierarchical(y + x, {"side": sides}, by, **options)["y"]

    expected = predicted(["l", "r"])
    for container in (np.array, pd.Series, lambda cells: np.array(cells, object)):
        assert np.array_equal(predicted(container(["l", "r"])), expected)
