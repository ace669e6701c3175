"""Every public name is documented in numpydoc's form. pytest runs the examples themselves."""

import ast
import inspect
import re
from collections import Counter
from pathlib import Path

import pytest

from public_surface import MODULES, public_names

ROOT = Path(__file__).parent.parent


def faults(member):
    text = inspect.getdoc(member) or ""
    if isinstance(member, type):
        return [] if text and not text.startswith(f"{member.__name__}(") else ["no docstring"]
    signature = inspect.signature(member)
    wanted = ["Examples", "Parameters"] if signature.parameters else ["Examples"]
    found = [f"no {section}" for section in wanted if f"{section}\n---" not in text]
    if not re.search(r"(Returns|Yields)\n---", text):
        found.append("no Returns")
    entries = re.findall(r"^([\w*, ]+?)(?: :.*)?$", text.partition("Returns\n")[0], re.MULTILINE)
    described = {name.strip("* ") for entry in entries for name in entry.split(",")}
    return found + [f"{name} is not described" for name in signature.parameters.keys() - described]


@pytest.mark.parametrize("module", MODULES)
def test_public_names_are_documented(module):
    found = {name: faults(member) for name, member in public_names(module).items()}
    assert found and {name: missing for name, missing in found.items() if missing} == {}


def library_nodes(kind):
    for path in ROOT.glob("core/variate/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, kind):
                yield path, node


def test_no_text_of_the_library_names_a_flag():
    flag = re.compile(r"(?<![\w-])--[a-z]")
    texts = ((path.name, node.value) for path, node in library_nodes(ast.Constant))
    assert [name for name, text in texts if isinstance(text, str) and flag.search(text)] == []


def test_each_class_name_has_one_meaning():
    sources = [*ROOT.glob("core/variate/**/*.py"), *ROOT.glob("cli/variate_cli/**/*.py")]
    pattern = re.compile(r"^class ([A-Z]\w*)", re.MULTILINE)
    names = Counter(name for path in sources for name in pattern.findall(path.read_text("utf-8")))
    assert [name for name, count in names.items() if count > 1] == []
