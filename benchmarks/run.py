"""Measure speed and memory as ratios:  python benchmarks/run.py [WORD ...]

Each module here may list `JOBS`: generators of comparisons and measurements. With words, only the
jobs whose "module.job" name holds one of them run. Those that miss their target are listed at the
end. Every run is kept in build/, and `--tables` prints them all, pooled, as the manual has them.
"""

import compileall
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from harness import ROOT, Comparison, timed_rounds
from results import Row, miss, save, saved_rows, table_line, tables


def measured(words: list[str]) -> Iterator[Row]:
    # An ordinary installation has bytecode; an editable one may not.
    for package in ("core", "cli"):
        compileall.compile_dir(ROOT / package, quiet=1)
    for path in sorted(Path(__file__).parent.glob("*.py")):
        if "\nJOBS = " not in path.read_text(encoding="utf-8"):
            continue
        for job in import_module(path.stem).JOBS:
            if words and not any(word in f"{path.stem}.{job.__name__}" for word in words):
                continue
            for item in job():
                if isinstance(item, Comparison):
                    missing = [name for name, timer in item.peers.items() if timer is None]
                    yield Row(path.stem, item.work, timed_rounds(item), missing, item.target)
                else:
                    yield Row(path.stem, item.work, measurement=item)


def main(words: list[str]) -> None:
    if words == ["--tables"]:
        rows = saved_rows()
        print(*tables(rows), sep="\n")
    else:
        rows = []
        for row in measured(words):
            save(row)
            rows.append(row)
            print(table_line(row), flush=True)
    for shortfall in filter(None, map(miss, rows)):
        print(f"missed: {shortfall}", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:])
