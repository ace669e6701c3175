"""Imports point one way, and the library neither prints nor exits."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from public_surface import commands

ROOT = Path(__file__).parent.parent
SOURCES = sorted([*ROOT.glob("core/variate/**/*.py"), *ROOT.glob("cli/variate_cli/**/*.py")])
COMMAND_LINE = ("variate_cli", "typer", "rich", "matplotlib", "pyarrow", "orjson")
TEST_ONLY = ("scipy", "mpmath", "flint", "pandas", "polars", "hypothesis", "click")
ABOVE_INPUT_AND_OUTPUT = ("variate_cli.commands", "variate_cli.app", "variate_cli.framework")
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts[1:]).removesuffix(".__init__"): path
    for path in SOURCES
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def offences(folder, forbidden, allowed=()):
    paths = [path for path in SOURCES if path.is_relative_to(ROOT / folder)]
    assert paths
    return [
        f"{path.name} imports {name}"
        for path in paths
        for name in imports(path)
        if name.startswith(forbidden) and not name.startswith(allowed)
    ]


@pytest.mark.parametrize(
    ("folder", "forbidden", "allowed"),
    [
        (".", TEST_ONLY, ()),
        ("core", COMMAND_LINE, ()),
        (
            "core/variate/_kernels",
            ("variate",),
            ("variate._kernels", "variate._support.arrays", "variate.errors"),
        ),
        ("cli/variate_cli/input", (*ABOVE_INPUT_AND_OUTPUT, "variate_cli.output"), ()),
        ("cli/variate_cli/output", ABOVE_INPUT_AND_OUTPUT, ()),
    ],
)
def test_imports_point_one_way(folder, forbidden, allowed):
    assert offences(folder, forbidden, allowed) == []


def imported_modules(module):
    """Those of this project, at any depth of the file."""
    names = imports(MODULES[module])
    found = {name if name in MODULES else name.rpartition(".")[0] for name in names}
    return found & MODULES.keys()


def test_no_imports_go_round_in_a_circle():
    # The package's root names its subjects for type checkers alone, and loads them on first use.
    graph = {module: imported_modules(module) for module in MODULES if module != "variate"}
    order = list(TopologicalSorter(graph).static_order())  # A cycle raises an error that lists it.
    assert order.index("variate.scale") < order.index("variate.risk")


def is_private_to_another_subject(imported, module):
    """Folders such as `_support` and `_kernels` are no subjects: they serve them all."""
    package, subject, *inner = [*imported.split("."), ""]
    is_other_subject = package == "variate" and not subject.startswith("_")
    is_other_subject &= not f"{module}.".startswith(f"variate.{subject}.")
    return is_other_subject and any(part.startswith("_") for part in inner)


def test_no_subject_imports_the_private_modules_of_another():
    assert is_private_to_another_subject("variate.gibbs._run", "variate.risk._normal")
    assert [
        f"{module} imports {imported}"
        for module in MODULES.keys() - {"variate"}
        for imported in imported_modules(module)
        if is_private_to_another_subject(imported, module)
    ] == []


def test_every_command_can_be_built():
    assert ("wishart", "sample") in list(commands())


def test_library_never_prints_or_exits():
    calls = {
        ast.unparse(node.func)
        for path in ROOT.glob("core/variate/**/*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
    }
    assert not calls & {"print", "open", "exit", "sys.exit"}


@pytest.mark.parametrize(
    "command",
    [
        "ncbeta cdf 0.5 --a 2 --b 3 --ncp 1",
        "nct ppf 0.1 0.2 --df 3 --ncp 1 --format json",
        "ncf interval 5 --df1 3 --df2 76",
        "ncx2 stats --df 3 --ncp 1",
        "power ttest --kind two --d 0.5 --power 0.8 --format json",
        "power anova --means 1,2,3 --sd 2 --n 10:30:10",
    ],
)
def test_scalar_commands_import_nothing_heavy(command):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "variate_cli", *command.split()],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "rich", "pyarrow", "orjson"}
