"""Power curves through a grid's answers. If that takes too many curves, the answers are plotted."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from variate.errors import InputError
from variate.power import Answer, GridRow, solve
from variate_cli.output.figures import save_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Curves = dict[str, list[GridRow]]  # The rows of each curve, by its label.

FEW_CURVES = 10  # As many as there are colours.
MOST_LABELS = 20
MOST_CURVES = 100
POINTS = 200
MOST_DOTS = 50  # On one curve.
WIDE_RANGE = 30  # Sizes that differ by more than this factor get a logarithmic axis.


def save_curves(path: str, title: str, rows: Sequence[GridRow]) -> None:
    """Power against the size or the effect, whichever takes fewer curves. Dots are the answers."""
    answer = rows[0].answer
    values = [_quantities(row) for row in rows]
    free = [name for name in ("size", "effect") if getattr(answer.design, name) is None]
    held = [*rows[0].settings, *free, "alpha"]
    along = max(free or ["alpha"], key=lambda name: len({value[name] for value in values}))
    curves = _curves(rows, [name for name in held if name != along])
    plot = partial(_power_curves, curves, along)
    if len(curves) > FEW_CURVES:
        solved = "size" if answer.solved == answer.design.size_name else answer.solved
        given = [name for name in (*held, "target") if name != solved]
        along = max(given, key=lambda name: len({value[name] for value in values}))
        curves = _curves(rows, [name for name in given if name != along])
        plot = partial(_solutions, curves, along, solved)
    if len(curves) > MOST_CURVES:
        raise InputError(
            f"--plot would draw {len(curves):,} curves; ask for {MOST_CURVES} or fewer"
        )

    def draw(figure: "Figure") -> None:
        figure.set_size_inches(10, 5)
        axes = figure.subplots()
        plot(axes)
        is_approximate = any(row.answer.design.approximation for row in rows)
        axes.set(
            title=f"{title} (approximate)" if is_approximate else title,
            xlabel=_axis_name(answer, along),
        )
        axes.grid(alpha=0.3)
        if len(curves) <= MOST_LABELS:
            figure.legend(loc="outside right center")

    save_figure(path, draw)


def _quantities(row: GridRow) -> dict[str, Any]:
    names = ("size", "effect", "power", "alpha", "target")
    return row.settings | {name: getattr(row.answer, name) for name in names}


def _name(answer: Answer, quantity: str) -> str:
    design = answer.design
    names = {"size": design.size_name, "effect": design.effect_name, "target": "power"}
    return names.get(quantity, quantity)


def _axis_name(answer: Answer, quantity: str) -> str:
    design = answer.design
    if quantity != "size":
        return _name(answer, quantity)
    if design.allocation.groups == 1:
        return f"{design.subjects} in all"
    place = f"per {design.group}" if design.allocation.equal else f"in the first {design.group}"
    return f"{design.subjects} {place}"


def _curves(rows: Sequence[GridRow], held: Sequence[str]) -> Curves:
    curves: Curves = defaultdict(list)
    for row in rows:
        values = _quantities(row)
        parts = (f"{_name(row.answer, n)} = {values[n]:.6g}" for n in held if values[n] is not None)
        curves[", ".join(parts) or "power"].append(row)
    return curves


def _power_curves(curves: Curves, along: str, axes: "Axes") -> None:
    answers = [row.answer for rows in curves.values() for row in rows]
    # A few answers leave room to show how the curve goes on.
    ends = _ends(answers, along, stretch=1.05 if len(answers) > len(curves) + 3 else 1.5)
    for label, rows in curves.items():
        answer = rows[0].answer
        design = answer.design
        points = np.linspace(*ends, POINTS)
        if along == "size":
            points = np.unique(points.round().clip(design.smallest, design.largest))
        given = {n: getattr(answer, n) for n in ("size", "effect") if getattr(design, n) is None}
        powers = solve(design, **{**given, "alpha": answer.alpha, along: points}).power
        (line,) = axes.plot(points, powers, label=label)
        marks = [(getattr(row.answer, along), row.answer.power) for row in rows]
        axes.plot(*zip(*marks, strict=True), "o", color=line.get_color(), markersize=4)
    for target in {answer.target for answer in answers} - {None}:
        axes.axhline(target, color="grey", linestyle=":", linewidth=0.8)
    axes.set(ylabel="power", ylim=(0, 1.02))


def _ends(answers: Sequence[Answer], along: str, stretch: float) -> tuple[float, float]:
    """A range that holds the answers and the null hypothesis, or the bounds of equivalence."""
    if along == "size":
        return 0, stretch * max(answer.size for answer in answers)
    if along == "alpha":
        return 1e-4, max(0.2, *(answer.alpha for answer in answers))
    effects = []
    for answer in answers:
        scale = answer.design.scale
        distances = (0.0, min(stretch * max(scale.distance(answer.effect), 0), scale.farthest))
        if answer.design.shows_equivalence:
            distances = (-scale.farthest, scale.farthest)
        effects += [answer.effect, *map(scale.effect, distances)]
    return min(effects), max(effects)


def _solutions(curves: Curves, along: str, solved: str, axes: "Axes") -> None:
    from matplotlib.ticker import LogLocator, NullFormatter

    for label, rows in curves.items():
        points = sorted((value[along], value[solved]) for value in map(_quantities, rows))
        axes.plot(
            *zip(*points, strict=True), "o-" if len(points) <= MOST_DOTS else "-", ms=3, label=label
        )
    axes.set(ylabel=_axis_name(rows[0].answer, solved))
    if solved == "size" and axes.dataLim.ymax > WIDE_RANGE * axes.dataLim.ymin:
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_minor_formatter(NullFormatter())
