"""A law is written once, as a class, and is called in two ways.

`NoncentralT(df, ncp).cdf(x)` is the class as written. `nct = Unfrozen("nct", NoncentralT)` makes
`nct(df, ncp)` the same, and gives each public method as a function of the law's parameters too:
`nct.cdf(x, df, ncp)` and `nct.sample(df, ncp, n)`. tools/write_stubs.py shows those functions to
type checkers.
"""

import re
from collections.abc import Callable
from types import FunctionType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

# The entries under a numpydoc heading "Parameters", which end at a blank line.
PARAMETERS_SECTION = re.compile(r"^Parameters\n-+\n(.*?)(?=\n\n|\Z)", re.MULTILINE | re.DOTALL)
ENTRY_BREAK = re.compile(r"\n(?=\S)")


class Shortcut(NamedTuple):
    """A function that answers a verb without freezing a law, and the arguments that it takes."""

    function: Callable[..., Any]
    arguments: tuple[str, ...]


class Frozen:
    """The base of every law. The constructor checks its parameters, and hands them to `_freeze`."""

    def _freeze(self, **attributes: object) -> None:
        """Set the attributes. An array is copied, so that its owner cannot change the law."""
        for name, value in attributes.items():
            vars(self)[name] = read_only(value)

    @classmethod
    def _shortcut(cls, verb: str) -> Shortcut | None:
        """A law whose verb takes less time than its constructor can offer a way around that."""
        return None

    def __setstate__(self, attributes: dict[str, object]) -> None:
        self._freeze(**attributes)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a law cannot be changed; make a new one with another {name}")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)


Law = TypeVar("Law", bound=Frozen, covariant=True)


class Unfrozen(ModuleType, Generic[Law]):
    """A law without its parameters: a module of functions, which can be called to freeze it.

    Bind it to its `name` in the module that defines the class, where pickle will look for it.
    Static and class methods, such as a `fit`, are passed on as they are. A function is built when
    it is first used, which keeps a command's start-up short.
    """

    def __init__(self, name: str, frozen: type[Law]) -> None:
        super().__init__(name, _dedented(frozen.__doc__))
        self.frozen = frozen
        self.__module__ = frozen.__module__
        self.__all__ = [
            verb
            for verb in dir(frozen)
            if not verb.startswith("_")
            and isinstance(getattr(frozen, verb), FunctionType | MethodType)
        ]

    def __call__(self, *parameters: Any, **named: Any) -> Law:
        return self.frozen(*parameters, **named)

    if not TYPE_CHECKING:  # A type checker would take any misspelt name for a function.

        def __getattr__(self, verb: str) -> Callable[..., Any]:
            if verb not in self.__all__:
                raise AttributeError(f"{self.__name__} has no attribute {verb!r}")
            return vars(self).setdefault(verb, self._function(verb))

    def __dir__(self) -> list[str]:
        return ["frozen", *self.__all__]

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"<the law {self.__name__}>"

    @property
    def __signature__(self) -> object:
        import inspect

        return inspect.signature(self.frozen).replace(return_annotation=self.frozen)

    def _function(self, verb: str) -> Callable[..., Any]:
        written = next(vars(base)[verb] for base in self.frozen.__mro__ if verb in vars(base))
        function: Callable[..., Any] = getattr(self.frozen, verb)
        if isinstance(written, FunctionType):
            function = _with_parameters(self.frozen, written)
            function.__module__ = self.__module__
            function.__qualname__ = f"{self.__name__}.{verb}"
        return function


class Arguments(NamedTuple):
    """The names that a method takes after `self`. Importing `inspect` for them would take 10 ms."""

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
        return ", ".join([*self.positional, *(f"{name}={name}" for name in self.keyword_only)])


def described_parameters(law: type[Frozen]) -> dict[str, str]:
    """What the class's docstring says of each parameter."""
    section = PARAMETERS_SECTION.search(_dedented(law.__doc__))
    entries = (entry.partition("\n") for entry in ENTRY_BREAK.split(section[1] if section else ""))
    return {
        name: " ".join(text.split())
        for heading, _, text in entries
        for name in heading.partition(" :")[0].split(", ")
    }


def _with_parameters(law: type[Frozen], method: Callable[..., Any]) -> Callable[..., Any]:
    """`method` as a function of its required arguments, the law's parameters, and then the rest.

    It is compiled from text, as `namedtuple`'s constructor is. So it has a true signature, and
    Python itself binds the arguments, many times faster than `Signature.bind` would.
    """
    own, laws = Arguments.of(method), Arguments.of(law.__init__)
    defaults = own.defaults | laws.defaults
    required = [name for name in own.positional if name not in defaults]
    names = [*required, *laws.positional, *own.positional[len(required) :]]
    if keyword_only := own.keyword_only + laws.keyword_only:
        names += ["*", *keyword_only]
    header = ", ".join(f"{n}=_defaults[{n!r}]" if n in defaults else n for n in names)
    body = f"_law({laws.passed_on()}).{method.__name__}({own.passed_on()})"
    scope: dict[str, Any] = {"_law": law, "_defaults": defaults}
    if shortcut := law._shortcut(method.__name__):
        body, scope["_shortcut"] = f"_shortcut({', '.join(shortcut.arguments)})", shortcut.function
    exec(f"def {method.__name__}({header}): return {body}", scope)
    function: Callable[..., Any] = scope[method.__name__]
    function.__annotations__ = law.__init__.__annotations__ | method.__annotations__
    function.__doc__ = _with_entries(_dedented(method.__doc__), _dedented(law.__doc__), required)
    return function


def _with_entries(method_doc: str, law_doc: str, required: list[str]) -> str:
    """A method's docstring, with the law's parameters described in their place among its own."""
    laws, own = PARAMETERS_SECTION.search(law_doc), PARAMETERS_SECTION.search(method_doc)
    if not laws:
        return method_doc
    if not own:
        summary, heading, rest = method_doc.partition("\n\nReturns\n")
        return f"{summary}\n\n{laws[0]}{heading}{rest}"
    entries = ENTRY_BREAK.split(own[1])
    entries.insert(len(required), laws[1])
    return method_doc.replace(own[1], "\n".join(entries))


def _dedented(docstring: str | None) -> str:
    """Its last line holds only the indentation of the closing quotes."""
    text, _, last = (docstring or "").rpartition("\n")
    return text.replace(f"\n{last}", "\n") if text and not last.strip() else docstring or ""


def read_only(value: Any) -> Any:
    """A value that no one else can change. A view is copied too, as its base may be writeable."""
    if hasattr(value, "setflags") and (value.flags.writeable or not value.flags.owndata):
        value = value.copy()
        value.setflags(write=False)
    return value
