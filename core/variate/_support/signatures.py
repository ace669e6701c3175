"""A function's arguments, and their entries in its docstring, without importing `inspect`.

That import would take as long as the rest of a scalar calculation's start.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

# The entries under a numpydoc heading "Parameters", which end at a blank line.
PARAMETERS_SECTION = re.compile(r"\n\nParameters\n-+\n(.*?)(?=\n\n|\Z)", re.DOTALL)


class Arguments(NamedTuple):
    """The names that a method takes after `self`."""

    positional: tuple[str, ...]
    keyword_only: tuple[str, ...]
    defaults: dict[str, object]

    @classmethod
    def of(cls, method: Callable[..., Any]) -> "Arguments":
        code = method.__code__
        positional = code.co_varnames[1 : code.co_argcount]
        keyword_only = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
        last = zip(reversed(positional), reversed(method.__defaults__ or ()), strict=False)
        return cls(positional, keyword_only, dict(last) | (method.__kwdefaults__ or {}))

    def passed_on(self) -> str:
        """The text of a call that hands each argument to a function with the same ones."""
        return ", ".join([*self.positional, *(f"{name}={name}" for name in self.keyword_only)])

    def compiled(self, name: str, body: str, target: object) -> Any:
        """A function of these arguments that returns `body`, in which `_target` is the `target`.

        It is compiled from text, as a dataclass's constructor is. So it has a true signature, and
        Python itself binds the arguments. Binding them by hand would add a fifth to a single cdf.
        """
        names = (
            [*self.positional, "*", *self.keyword_only] if self.keyword_only else self.positional
        )
        header = ", ".join(f"{n}=_defaults[{n!r}]" if n in self.defaults else n for n in names)
        scope = {"_target": target, "_defaults": self.defaults}
        exec(f"def {name}({header}): return {body}", scope)
        return scope[name]


def docstring(described: object) -> str:
    """Without its indentation, which is what stands before its closing quotes."""
    text = described.__doc__ or ""
    body, _, last_line = text.rpartition("\n")
    return body.replace(f"\n{last_line}", "\n") if body and not last_line.strip() else text


def parameter_entries(described: object) -> list[str]:
    """Each heading of the docstring's "Parameters", with the indented lines below it."""
    section = PARAMETERS_SECTION.search(docstring(described))
    return re.split(r"\n(?=\S)", section[1]) if section else []


def with_parameter_entries(text: str, entries: list[str]) -> str:
    """The docstring with this "Parameters" section, just before "Returns"."""
    summary, returns, rest = PARAMETERS_SECTION.sub("", text).partition("\n\nReturns\n")
    section = "\n".join(["\n\nParameters\n----------", *entries]) if entries else ""
    return f"{summary}{section}{returns}{rest}"


def described_parameters(described: object) -> dict[str, str]:
    """What the docstring says of each parameter, on one line."""
    descriptions: dict[str, str] = {}
    for entry in parameter_entries(described):
        heading, _, text = entry.partition("\n")
        names = heading.partition(" :")[0].split(", ")
        descriptions |= dict.fromkeys(names, " ".join(text.split()))
    return descriptions
