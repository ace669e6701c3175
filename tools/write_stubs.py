"""Write the stubs that show a type checker the functions of each law, such as `nct.cdf`.

Those functions are built at run time from the law's class (variate/_support/frozen.py). Run this
after adding a law, or changing the signature of a public method or a constructor.
"""

import ast
import inspect
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import variate

PACKAGES = ("variate.univariate", "variate.multivariate")
HEADER = "# Written by tools/write_stubs.py. Do not edit.\n# ruff: noqa\n# fmt: off\n"


def stub_path(package):
    return Path(import_module(package).__file__).with_name("_unfrozen.pyi")


def stub(package):
    """The text of one package's stub."""
    imports = {"from variate._support.frozen import Unfrozen"}
    classes = []
    for name in import_module(package).LAWS:
        law = getattr(variate, name)
        frozen = law.frozen.__name__
        imports.add(f"from {law.frozen.__module__} import {frozen}")
        parameters = annotations(law.frozen.__init__, imports)
        lines = [declaration("__call__", law, parameters | {"return": frozen})]
        for verb in law.__all__:
            own = annotations(getattr(law.frozen, verb), imports)
            lines.append(declaration(verb, getattr(law, verb), parameters | own))
        classes += ["", f"class _{name}(Unfrozen[{frozen}]):", *lines, "", f"{name}: _{name}"]
    return "\n".join([HEADER, *sorted(imports), *classes, ""])


def declaration(name, function, annotated):
    parts = ["self"]
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        default = "" if each.default is each.empty else " = ..."
        parts.append(f"{each.name}: {annotated[each.name]}{default}")

    return f"    def {name}({', '.join(parts)}) -> {annotated['return']}: ..."


def annotations(function, imports):
    """A function's annotations as they are written. What they name is added to `imports`."""
    function = inspect.unwrap(function)
    definitions, origins = parsed(function.__module__)
    definition = definitions[function.__code__.co_firstlineno]
    arguments = [*definition.args.args, *definition.args.kwonlyargs]
    written = {each.arg: each.annotation for each in arguments} | {"return": definition.returns}
    found = {}
    for name, node in written.items():
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node = ast.parse(node.value, mode="eval").body
        if node is not None:
            found[name] = ast.unparse(node)
            used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            imports.update(origins[each] for each in used & origins.keys())
    return found


@cache
def parsed(module_name):
    """A module's functions by their first line, and the statement that imports each name."""
    module = sys.modules[module_name]
    definitions = {}
    origins = {name: f"from {module_name} import {name}" for name in vars(module)}
    for node in ast.walk(ast.parse(inspect.getsource(module))):
        if isinstance(node, ast.FunctionDef):
            definitions[min(each.lineno for each in (node, *node.decorator_list))] = node
        elif isinstance(node, ast.Import | ast.ImportFrom):
            start = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import"
            for alias in node.names:
                origins[alias.asname or alias.name] = f"{start} {ast.unparse(alias)}"
    return definitions, origins


if __name__ == "__main__":
    for package in PACKAGES:
        stub_path(package).write_text(stub(package), encoding="utf-8")
