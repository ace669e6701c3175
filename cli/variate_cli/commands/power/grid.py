"""What the `power` commands share: an answer for every combination of their options."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Annotated, Any, NamedTuple

from typer import Option

from variate.errors import InputError, NoSolutionError
from variate.power import Answer, Design, solve
from variate_cli.framework.options import Plot, parser
from variate_cli.input.sweep import MOST_VALUES, Sweep, read_sweep
from variate_cli.output.console import note
from variate_cli.output.results import Record, Report, Section, Table, record_table


def grid_option(*names: str, help: str) -> Any:
    return Option(*names, parser=parser(read_sweep), metavar="X", help=help)


class Goal(NamedTuple):
    power: Annotated[
        Sweep | None,
        grid_option(
            "--power",
            help="Give two of size, effect and power to find the third, or all three to find "
            "alpha. Any X may be a list (0.8,0.9) or a range (10:100:10).",
        ),
    ] = None
    alpha: Annotated[
        Sweep | None, grid_option("--alpha", help="The significance level. Default: 0.05.")
    ] = None
    plot: Plot = None


class Study(NamedTuple):
    design: Design
    effect: float | None
    sizes: Sequence[float] | None = None  # Of unequal groups.


def answer_grid(
    title: str,
    study: Callable[..., Study],
    options: Mapping[str, Sequence[float] | None],
    sizes: Sequence[float] | None,
    goal: Goal,
) -> Report:
    """`study` takes one value of each of the `options`."""
    axes: list[Any] = [
        axis or [None] for axis in (*options.values(), goal.alpha, goal.power, sizes)
    ]
    count = math.prod(map(len, axes))
    if count > MOST_VALUES:
        raise InputError(f"the options make {count:,} combinations; the limit is {MOST_VALUES:,}")
    records: list[Record] = []
    solved = []
    for values in product(*axes[:-3]):
        given = dict(zip(options, values, strict=True))
        design, effect, groups = study(**given)
        # The effect has its own column. Other options get one if they tell rows apart.
        shown = {
            name: value
            for name, value in given.items()
            if name != design.effect_name and len(options[name] or ()) > (name != "n2")
        }
        for alpha, power, size in product(*axes[-3:]):
            record = {**shown, "target_power": power} if size is None else dict(shown)
            try:
                answer = solve(design, size=size, effect=effect, power=power, alpha=alpha)
            except NoSolutionError as error:
                if count == 1:
                    raise
                note(f"error: row {len(records) + 1}: {error}")
                known = {design.size_name: size, "effect": effect, "alpha": alpha}
                records.append(record | dict.fromkeys(Answer._fields) | known)
                continue
            solved.append((shown, design, answer))
            records.append(record | answer._asdict() | ({"n": int(max(groups))} if groups else {}))
    if goal.plot and solved:
        from variate_cli.output.figures.power import save_curves

        save_curves(goal.plot, title, solved)
    return Report(
        records[0] if count == 1 else records,
        records=lambda: records,
        view=lambda: _view(title, records, design.effect_name),
        ok=len(solved) == count,
    )


def _view(title: str, records: Sequence[Record], effect_name: str) -> Iterator[Section]:
    names = {"effect": effect_name, "target_power": "wanted"}
    if len(records) == 1:
        names |= {"n": "n per group", "target_power": "power wanted", "critical": "critical value"}
        cells = dict(records[0])
        if cells["n"] == cells["total"]:
            del cells["n"]
        yield Table([], [(names.get(k, k), v) for k, v in cells.items() if v is not None], title)
    else:
        table = record_table(records, title)
        yield table._replace(columns=[names.get(name, name) for name in table.columns])
