"""What the `power` commands share: an answer for every combination of their options."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from variate import power
from variate._support.progress import tracked
from variate.errors import InputError, NoSolutionError
from variate.power import Design, GridRow
from variate_cli.commands.power.options import Goal
from variate_cli.input.sweep import Sweep
from variate_cli.output.console import note_seed
from variate_cli.output.gaps import Gaps
from variate_cli.output.results import Record, Report, Section, Table

# The keys that a table gives in its title or below it, and those that it calls by other names.
IN_PROSE = ("design", "alternative", "solved", "approximate", "explanation", "simulations", "seed")
COLUMN_NAMES = {"target_power": "wanted", "simulated_power": "simulated", "simulated_se": "se"}
ROW_NAMES = {
    "target_power": "power wanted",
    "critical": "critical value",
    "enrolled_total": "enrolled in all",
    "simulated_power": "simulated power",
    "simulated_se": "its standard error",
}


def answer_grid(
    make_design: Callable[..., Design],
    effect: Sweep | None,
    size: Sweep | None,
    goal: Goal,
    **options: Sweep | None,
) -> Report:
    """`make_design` takes one value of each of the `options` that was given."""
    if goal.seed is not None and not goal.simulate:
        raise InputError("`seed` goes with `simulate`; nothing else here is random")
    # An option gets a column if it tells rows apart. So does n2, which is part of the size.
    varied = {name: xs for name, xs in options.items() if xs and (len(xs) > 1 or name == "n2")}
    fixed = {name: xs[0] for name, xs in options.items() if xs and name not in varied}
    rows = power.grid(
        partial(make_design, **fixed),
        size=size,
        effect=effect,
        power=goal.power,
        alpha=goal.alpha,
        dropout=goal.dropout,
        **varied,
    )
    if len(rows) == 1 and rows[0].problem:
        raise NoSolutionError(rows[0].problem)
    gaps = Gaps()
    for number, row in enumerate(rows, 1):
        if row.problem:
            gaps.add(f"row {number}: {row.problem}")
    gaps.report(len(rows))
    records = [row.record() for row in rows]
    if goal.simulate:
        _add_simulations(records, rows, goal.simulate, goal)
    if goal.explain:
        for record, row in zip(records, rows, strict=True):
            record["explanation"] = None if row.problem else power.explain(row.answer)
    solved = [row for row in rows if not row.problem]
    if goal.plot and solved:
        from variate_cli.output.figures.power import save_curves

        save_curves(goal.plot, _title(rows), solved)
    return Report(
        records[0] if len(rows) == 1 else records,
        records=lambda: map(_flat, records) if "sizes" in records[0] else records,
        view=lambda: _view(rows, records),
        ok=not gaps.count,
    )


def _add_simulations(
    records: Sequence[dict[str, Any]], rows: Sequence[GridRow], studies: int, goal: Goal
) -> None:
    """Every row has the same seed, so each can be repeated by itself."""
    from variate._random.streams import resolve_seed

    seed = resolve_seed(goal.seed)
    with tracked("rows", len(rows)) as advance:
        for record, row in zip(records, rows, strict=True):
            rate = error = None
            if not row.problem:
                rate, error, *_ = power.simulate(
                    row.answer, studies, seed=seed, threads=goal.threads
                )
            record.update(simulated_power=rate, simulated_se=error, simulations=studies, seed=seed)
            advance(1)
    note_seed(goal.seed, seed)


def _flat(record: Record) -> Record:
    """The groups' sizes as one cell."""
    sizes = record.get("sizes")
    return {**record, "sizes": " ".join(map(str, sizes))} if sizes else record


def _title(rows: Sequence[GridRow]) -> str:
    answer = rows[0].answer
    solved = answer.design.effect_name if answer.solved == "effect" else answer.solved
    return f"{answer.design.title}, solved for {solved}"


def _view(rows: Sequence[GridRow], records: Sequence[Record]) -> Iterator[Section]:
    design = rows[0].answer.design
    keys = [
        key
        for key in records[0]
        if key not in IN_PROSE and any(record[key] is not None for record in records)
    ]
    if len(rows) == 1:
        yield Table([], list(_lines(design, keys, records[0])), _title(rows))
    else:
        names = COLUMN_NAMES | {"effect": design.effect_name}
        cells = [[flat[key] for key in keys] for flat in map(_flat, records)]
        yield Table([names.get(key, key) for key in keys], cells, _title(rows))
    if not records[0].get("explanation"):
        for reason in {row.answer.design.approximation for row in rows} - {None}:
            advice = "" if "simulations" in records[0] else " Check it with --simulate 100000."
            yield f"The power is approximate: {reason}.{advice}"
    yield from (record["explanation"] for record in records if record.get("explanation"))


def _lines(design: Design, keys: Sequence[str], record: Record) -> Iterator[tuple[str, Any]]:
    """One answer's rows. A size is said to be "per group" only if every group has it."""
    groups, counted = design.allocation, "clusters" if design.subjects == "clusters" else "n"
    names = ROW_NAMES | {"effect": design.effect_name}
    each = f" per {design.group}" if groups.equal else f" in {design.group} 1"
    if groups.groups > 1:
        names["enrolled"] = "enrolled" + (each if design.size is None else " in the largest")
    shown_otherwise = {"n", "n2", "sizes"}
    if groups.groups == 1:
        shown_otherwise.add("enrolled_total")
    for key in keys:
        if key == "n" and not groups.equal:
            for number, size in enumerate(record.get("sizes") or (record["n"], record["n2"]), 1):
                yield f"{counted} in {design.group} {number}", size
        elif key == "n" and groups.groups > 1:
            yield counted + each, record["n"]
        elif key == "total" and design.cells > 1:
            yield "total", record["total"]
            if record["total"] % design.cells:
                yield f"total for {design.cells} equal cells", design.cells * record["n"]
            yield "n in each equal cell", record["n"]
        elif key not in shown_otherwise:
            yield names.get(key, key), record[key]
