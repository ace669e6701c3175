"""Sphinx's settings. The reference pages are written here, from the docstrings and the help."""

import sys
from itertools import groupby
from pathlib import Path
from textwrap import indent

sys.path.insert(0, str(Path(__file__).parents[1] / "tools"))

import variate
from public_surface import LAWS, MODULES, commands, help_text, public_names

# A law has no file of its own, and autodoc finds only what can be imported.
sys.modules.update({f"variate.{name}": getattr(variate, name) for name in LAWS})

project = "variate"
release = variate.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3
default_role = "literal"
autodoc_typehints = "none"  # The docstrings give the types in words.
autodoc_member_order = "bysource"
napoleon_google_docstring = False
napoleon_use_ivar = True

REFERENCE = Path(__file__).with_name("reference")


def heading(text, underline):
    return f"{text}\n{underline * len(text)}\n\n"


def library_page(module):
    page = heading(module, "=") + f".. automodule:: {module}\n\n"
    for name, member in public_names(module).items():
        if isinstance(member, type):
            methods = [
                method
                for method in dir(member)
                if not method.startswith("_") and _is_documented_method(member, method)
            ]
            members = f"   :members: {', '.join(methods)}\n" if methods else ""
            page += f".. autoclass:: {name}\n{members}\n"
        else:
            page += f".. autofunction:: {name}\n\n"
    return page


def _is_documented_method(owner, name):
    member = getattr(owner, name)
    function = getattr(member, "fget", member)
    return getattr(function, "__module__", "").startswith("variate") and function.__doc__


def command_page(group, paths):
    page = heading(f"variate {group}", "=")
    for path in paths:
        page += heading(" ".join(path), "-") if len(path) > 1 else ""
        page += f".. code-block:: text\n\n{indent(help_text(path), '   ')}\n"
    return page


def write_section(folder, title, pages):
    (REFERENCE / folder).mkdir(parents=True, exist_ok=True)
    for name, text in pages.items():
        (REFERENCE / folder / f"{name}.rst").write_text(text, encoding="utf-8")
    contents = ".. toctree::\n   :maxdepth: 1\n\n" + "".join(f"   {name}\n" for name in pages)
    (REFERENCE / folder / "index.rst").write_text(heading(title, "=") + contents, encoding="utf-8")


groups = groupby(commands(), key=lambda path: path[0])
write_section("commands", "Command reference", {name: command_page(name, p) for name, p in groups})
write_section("library", "Library reference", {module: library_page(module) for module in MODULES})

changelog = (REFERENCE.parents[1] / "CHANGELOG.md").read_text(encoding="utf-8")
(REFERENCE / "changelog.md").write_text(changelog.replace("](docs/", "](../"), encoding="utf-8")


def link_to_the_changelog(_app, _name, source):
    source[0] = source[0].replace("](../CHANGELOG.md", "](reference/changelog.md")


def setup(app):
    app.connect("source-read", link_to_the_changelog)
