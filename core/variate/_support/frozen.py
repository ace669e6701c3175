"""A law is written once, as a class, and is called in two ways.

`NoncentralT(df, ncp).cdf(x)` is the class as written. `nct = Unfrozen("nct", NoncentralT)` makes
`nct(df, ncp)` the same, and gives each public method as a function of the law's parameters too:
`nct.cdf(x, df, ncp)` and `nct.sample(df, ncp, n)`. tools/write_stubs.py shows those functions to
type checkers.
"""

import re
from collections.abc import Callable
from types import FunctionType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

# The entries under a numpydoc heading "Parameters", which end at a blank line.
PARAMETERS_SECTION = re.compile(r"^Parameters\n-+\n(.*?)(?=\n\n|\Z)", re.MULTILINE | re.DOTALL)


class Shortcut(NamedTuple):
    """A function that answers a verb without freezing a law, and the arguments that it takes."""

    function: Callable[..., Any]
    arguments: tuple[str, ...]


class Frozen:
    """The base of every law. The constructor checks its parameters, and hands them to `_freeze`."""

    name: ClassVar[str] = "law"  # `Unfrozen` gives it the name that it goes by, such as "ncx2".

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
    Static and class methods, such as a `fit`, are passed on as they are. But in one that solves
    for the law's last parameter, an argument `shapes` stands for the others, as `a, b` do in
    `ncbeta.ncp(x, a, b, p)`. A function is built when it is first used, to keep start-up short.
    """

    def __init__(self, name: str, frozen: type[Law]) -> None:
        about, heading, examples = _dedented(frozen.__doc__).partition("\n\nExamples\n")
        returns = f"Returns\n-------\n{frozen.__name__}\n    The law, frozen at these parameters."
        super().__init__(name, f"{about}\n\n{returns}{heading}{examples}")
        self.frozen = frozen
        frozen.name = name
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
        elif isinstance(written, classmethod) and "shapes" in function.__annotations__:
            function = _with_shapes(self.frozen, written.__func__)
        else:
            return function
        function.__module__, function.__qualname__ = self.__module__, f"{self.__name__}.{verb}"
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

    def compiled(self, name: str, body: str, **scope: object) -> Any:
        """A function of these arguments that returns `body`.

        It is compiled from text, as `namedtuple`'s constructor is. So it has a true signature,
        and Python itself binds the arguments, many times faster than `Signature.bind` would.
        """
        names = [*self.positional, *(["*", *self.keyword_only] if self.keyword_only else [])]
        header = ", ".join(f"{n}=_defaults[{n!r}]" if n in self.defaults else n for n in names)
        scope["_defaults"] = self.defaults
        exec(f"def {name}({header}): return {body}", scope)
        return scope[name]


def described_parameters(law: type[Frozen]) -> dict[str, str]:
    """What the class's docstring says of each parameter."""
    return {
        name: " ".join(text.split())
        for heading, _, text in (entry.partition("\n") for entry in _entries(law.__doc__))
        for name in heading.partition(" :")[0].split(", ")
    }


def _with_parameters(law: type[Frozen], method: Callable[..., Any]) -> Callable[..., Any]:
    """`method` as a function of its required arguments, the law's parameters, and then the rest."""
    own, laws = Arguments.of(method), Arguments.of(law.__init__)
    place = sum(name not in own.defaults for name in own.positional)
    joined = Arguments(
        own.positional[:place] + laws.positional + own.positional[place:],
        own.keyword_only + laws.keyword_only,
        own.defaults | laws.defaults,
    )
    name = method.__name__
    if quick := law._shortcut(name):
        function = joined.compiled(name, f"_quick({', '.join(quick.arguments)})", _quick=quick[0])
    else:
        body = f"_law({laws.passed_on()}).{name}({own.passed_on()})"
        function = joined.compiled(name, body, _law=law)
    return _described(function, law, method, slice(place, place), _entries(law.__doc__))


def _with_shapes(law: type[Frozen], method: Callable[..., Any]) -> Callable[..., Any]:
    """A class method, with all but the last of the law's parameters in the place of `shapes`."""
    own, shapes = Arguments.of(method), Arguments.of(law.__init__).positional[:-1]
    place = own.positional.index("shapes")
    joined = own._replace(positional=own.positional[:place] + shapes + own.positional[place + 1 :])
    passed = own.passed_on().replace("shapes", f"({', '.join(shapes)},)")
    function = joined.compiled(method.__name__, f"_law.{method.__name__}({passed})", _law=law)
    return _described(function, law, method, slice(place, place + 1), _entries(law.__doc__)[:-1])


def _described(
    function: Callable[..., Any],
    law: type[Frozen],
    method: Callable[..., Any],
    place: slice,
    entries: list[str],
) -> Callable[..., Any]:
    """Give it the method's docstring, with the law's `entries` at their place in it."""
    doc, own = _dedented(method.__doc__), _entries(method.__doc__)
    section = "\n".join(
        ["Parameters\n----------", *own[: place.start], *entries, *own[place.stop :]]
    )
    if own:
        doc = PARAMETERS_SECTION.sub(lambda _: section, doc)
    elif entries:
        summary, heading, rest = doc.partition("\n\nReturns\n")
        doc = f"{summary}\n\n{section}{heading}{rest}"
    annotations = law.__init__.__annotations__ | method.__annotations__
    kept = {*function.__code__.co_varnames, "return"}
    function.__annotations__ = {name: kind for name, kind in annotations.items() if name in kept}
    function.__doc__ = doc
    return function


def _entries(docstring: str | None) -> list[str]:
    """Each parameter's heading, with the indented lines below it."""
    section = PARAMETERS_SECTION.search(_dedented(docstring))
    return re.split(r"\n(?=\S)", section[1]) if section else []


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
