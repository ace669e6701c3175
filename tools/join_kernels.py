"""Join the kernels into one Cython module, so that the C compiler can inline across them.

The joined module has one namespace. So the imports between kernels are dropped, a .pxd sees the
types of the kernels that its .py imports, and two kernels may not define the same name.
"""

import ast
import re
from collections.abc import Iterable
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = "variate._kernels"
KERNEL_IMPORT = re.compile(rf"^from {PACKAGE}\.([\w.]+) import (?:\([^)]*\)|.*)\n", re.MULTILINE)
CYTHON_IMPORT = re.compile(r"^try:\n +import cython\nexcept ImportError:\n.*\n", re.MULTILINE)

DIRECTIVES = {
    "language_level": 3,
    "infer_types": True,
    "annotation_typing": False,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "cpow": True,
    "auto_pickle": False,
    "binding": False,
}


def find_kernels(folder: Path) -> dict[str, Path]:
    """Each kernel's source by its name, such as "special.gamma". A kernel has a .pxd."""
    return {
        f"{declarations.parent.name}.{declarations.stem}": declarations.with_suffix(".py")
        for declarations in sorted(folder.glob("*/*.pxd"))
    }


def needs(source: Path) -> list[str]:
    """The kernels that this one imports."""
    return sorted(set(KERNEL_IMPORT.findall(_read(source))) - {"libm"})


def join(folder: Path, kernels: dict[str, Path]) -> tuple[str, str]:
    """The text of the joined module, and of its .pxd. Each kernel follows those it imports."""
    order = TopologicalSorter({name: needs(source) for name, source in kernels.items()})
    sources = [kernels[name] for name in order.static_order()]
    check_names(sources)
    code = ["import cython\n", f"KERNELS = {tuple(kernels)!r}\n"]
    declarations = [_read(folder / "libm.pxd")]
    for source in sources:
        code.append(CYTHON_IMPORT.sub("", KERNEL_IMPORT.sub("", _read(source))))
        declarations.append(_read(source.with_suffix(".pxd")))
    return "\n".join(code), "\n".join(declarations)


def check_names(sources: Iterable[Path]) -> None:
    """Stop if two kernels define one name, because the later would replace the earlier."""
    homes: dict[str, Path] = {}
    for source in sources:
        for name in _defined_names(ast.parse(_read(source)).body):
            if homes.setdefault(name, source) != source:
                raise SystemExit(f"{homes[name]} and {source} both define {name}; rename one")


def _defined_names(statements: list[ast.stmt]) -> Iterable[str]:
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield statement.name
        elif isinstance(statement, ast.If):
            yield from _defined_names(statement.body + statement.orelse)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    yield node.id


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
