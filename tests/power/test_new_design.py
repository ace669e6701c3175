"""A new design supplies its power, and gets every question, arrays, grids and a command."""

import json
import sys
from math import inf
from statistics import NormalDist

import pytest
from typer.testing import CliRunner

from variate import VariateError, nct, power
from variate_cli.app import app
from variate_cli.commands.power import POWER_VERBS
from variate_cli.commands.power.grid import answer_grid
from variate_cli.commands.power.options import CohensF, Goal, PerGroup
from variate_cli.output.results import Report


class ZTest(power.Design):
    name = title = "z test"

    def outcome(self, size, effect, alpha):
        return power.Outcome(nct.sf(nct.isf(alpha, inf, 0), inf, effect * size**0.5))


def ztest(*, f: CohensF = None, n: PerGroup = None, goal: Goal) -> Report:
    """An upper one-sided z test.

    Example: variate power ztest --f 0.5 --power 0.8
    """
    return answer_grid(ZTest, f, n, goal)


def test_the_library_solves_for_each_quantity():
    shift = NormalDist().inv_cdf(0.95) + NormalDist().inv_cdf(0.8)
    assert power.solve(ZTest(), effect=[0.5, 0.25], power=0.8).n.tolist() == [25, 99]
    assert power.solve(ZTest(), size=25, power=0.8).effect == pytest.approx(shift / 5)
    assert power.solve(ZTest(), size=25, effect=shift / 5).power == pytest.approx(0.8)
    assert power.solve(ZTest(), size=25, effect=shift / 5, power=0.8).alpha == pytest.approx(0.05)


def test_the_command_gives_a_grid_a_figure_and_a_sentence(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "variate_cli.commands.power.new", sys.modules[__name__])
    monkeypatch.setitem(POWER_VERBS, "ztest", "new:ztest")
    line = f"power ztest --f 0.5,0.25 --power 0.8 --dropout 0.5 --explain --plot {tmp_path}/z.svg"
    rows = json.loads(CliRunner().invoke(app, [*line.split(), "--format", "json"]).stdout)
    assert [(row["n"], row["enrolled"]) for row in rows] == [(25, 50), (99, 198)]
    assert "25 subjects" in rows[0]["explanation"] and "z test" in (tmp_path / "z.svg").read_text()


class Humped(power.Design):
    """Its power has a narrow peak at small sizes, and then falls before it rises for good."""

    name = title = "humped"

    def __init__(self, top):
        self.top = top

    def outcome(self, size, effect, alpha):
        hump = 0.85 / (1 + ((size - self.top) / 9) ** 2)
        return power.Outcome(hump + (0.99 - hump) * size**6 / (size**6 + 1000.0**6))

    def unsteady_sizes(self, power, alpha):
        return [2**k for k in range(2, 10)]


@pytest.mark.parametrize("top", [21, 27, 32, 44, 57, 75, 90, 110])
def test_the_least_size_is_found_on_a_peak_between_the_sizes_that_are_tried(top):
    design = Humped(top)
    least = next(n for n in range(2, 999) if design.outcome(n, 1, 0.05).power >= 0.8)
    assert power.solve(design, effect=1.0, power=0.8).n == least
    assert power.solve(design, effect=1.0, power=0.849).n == top


def test_a_power_that_is_no_number_is_an_error():
    class Broken(ZTest):
        def outcome(self, size, effect, alpha):
            return power.Outcome(size * float("nan"))

    with pytest.raises(VariateError):
        power.solve(Broken(), size=[10, 20], effect=0.5)
