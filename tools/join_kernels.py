"""Join the kernels into one Cython module, so that the C compiler can inline across them.

The joined module has one namespace. So the imports between kernels are dropped, a .pxd sees the
types of the kernels that its .py imports, and two kernels may not define the same name.

Two kinds of declaration need no line in a .pxd: a class marked `@struct` becomes a C struct
(see layout.py), and a number annotated `Final` becomes a C constant.
"""

import ast
import re
from collections.abc import Iterable
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = "variate._kernels"
KERNEL_IMPORT = re.compile(rf"^from {PACKAGE}\.([\w.]+) import (?:\([^)]*\)|.*)\n", re.MULTILINE)
CYTHON_IMPORT = re.compile(r"^try:\n +import cython\nexcept ImportError:\n.*\n", re.MULTILINE)
PREAMBLES = ("libm", "layout")  # Their .pxd files stand in for them altogether.

# A flag is as wide as a number, so that the two fill a vector register alike.
C_FIELDS = {
    "float": "double {}",
    "int": "Py_ssize_t {}",
    "bool": "bint {}",
    "list[float]": "column {}",
    "list[bool]": "column {}",
    "list[int]": "Py_ssize_t {}[CHUNK]",
}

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
    return sorted(set(KERNEL_IMPORT.findall(_read(source))) - set(PREAMBLES))


def join(folder: Path, kernels: dict[str, Path]) -> tuple[str, str]:
    """The text of the joined module, and of its .pxd. Each kernel follows those it imports."""
    order = TopologicalSorter({name: needs(source) for name, source in kernels.items()})
    sources = [kernels[name] for name in order.static_order()]
    check_names(sources)
    code = ["import cython\n", f"KERNELS = {tuple(kernels)!r}\n"]
    declarations = [_read(folder / f"{name}.pxd") for name in PREAMBLES]
    for source in sources:
        text = CYTHON_IMPORT.sub("", KERNEL_IMPORT.sub("", _read(source)))
        text, pxd = _move_to_pxd(text, _read(source.with_suffix(".pxd")))
        code.append(text)
        declarations.append(pxd)
    text, pxd = "\n".join(code), "\n".join(declarations)
    # Where Python constructs a `Chunk`, C declares it.
    for name in re.findall(r"^ctypedef \w+ (\w+)\[1\]", pxd, re.MULTILINE):
        text = text.replace(f" = {name}()\n", f" = cython.declare({name})\n")
    return text, pxd


def _move_to_pxd(text: str, pxd: str) -> tuple[str, str]:
    """Move the structs, the constants and the bodies of inline functions, as Cython wants them."""
    lines, declarations = text.splitlines(), []
    for node in reversed(ast.parse(text).body):
        match node:
            case ast.ClassDef(decorator_list=[ast.Name("struct", lineno=first)]):
                declarations.append(_struct_declaration(node))
                del lines[first - 1 : node.end_lineno]
            case ast.AnnAssign(ast.Name(name), ast.Name("Final"), ast.expr() as expression):
                value = ast.literal_eval(expression)
                kind = "enum:" if isinstance(value, int) else "const double"
                declarations.append(f'cdef extern from *:\n    {kind} {name} "({value!r})"\n')
                lines[node.lineno - 1 : node.end_lineno] = [f'globals()["{name}"] = {value!r}']
            case ast.FunctionDef(name, body=[first_statement, *_]):
                if found := re.search(rf"^cdef inline .*\b{name}\([^)]*\).*", pxd, re.MULTILINE):
                    body = "\n".join(lines[first_statement.lineno - 1 : node.end_lineno])
                    pxd = f"{pxd[: found.end()]}:\n{body}{pxd[found.end() :]}"
                    del lines[node.lineno - 1 : node.end_lineno]
    return "\n".join([*lines, ""]), "\n".join([*reversed(declarations), pxd])


def _struct_declaration(record: ast.ClassDef) -> str:
    fields = ""
    for field in record.body:
        if isinstance(field, ast.AnnAssign):
            kind = ast.unparse(field.annotation)
            other = re.sub(r"list\[(\w+)\] {}", r"\1 {}[CHUNK]", kind + " {}")
            fields += f"    {C_FIELDS.get(kind, other).format(ast.unparse(field.target))}\n"
    if ast.unparse(record.bases[0]) != "Chunk":
        return f"cdef struct {record.name}:\n{fields}"
    # C passes an array of one struct by reference, as Python passes any object.
    return f"cdef struct {record.name}_:\n{fields}ctypedef {record.name}_ {record.name}[1]\n"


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
