"""A law is written once, as a class, and is called in two ways.

`NoncentralT(df, ncp).cdf(x)` is the class as written. `nct = Unfrozen("nct", NoncentralT)` makes
`nct(df, ncp)` the same, and gives each public method as a function of the law's parameters too:
`nct.cdf(x, df, ncp)` and `nct.sample(df, ncp, n)`. tools/write_stubs.py shows those functions to
type checkers.
"""

from collections.abc import Callable
from types import FunctionType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from variate._support.signatures import (
    Arguments,
    docstring,
    parameter_entries,
    with_parameter_entries,
)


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
        about, heading, examples = docstring(frozen).partition("\n\nExamples\n")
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
        law = self.frozen
        written = next(vars(base)[verb] for base in law.__mro__ if verb in vars(base))
        method: Callable[..., Any] = getattr(law, verb)
        if isinstance(written, FunctionType):
            function, entries = _with_parameters(law, method)
        elif isinstance(written, classmethod) and "shapes" in method.__annotations__:
            function, entries = _with_shapes(law, method)
        else:
            return method
        annotations = law.__init__.__annotations__ | method.__annotations__
        kept = annotations.keys() & {*function.__code__.co_varnames, "return"}
        function.__annotations__ = {name: annotations[name] for name in kept}
        function.__doc__ = with_parameter_entries(docstring(method), entries)
        function.__module__, function.__qualname__ = self.__module__, f"{self.__name__}.{verb}"
        return function


def _with_parameters(
    law: type[Frozen], method: Callable[..., Any]
) -> tuple[Callable[..., Any], list[str]]:
    """`method` as a function of its required arguments, the law's parameters, and then the rest.

    The entries for its docstring come with it.
    """
    name, own, of_law = method.__name__, Arguments.of(method), Arguments.of(law.__init__)
    place = sum(argument not in own.defaults for argument in own.positional)
    joined = Arguments(
        own.positional[:place] + of_law.positional + own.positional[place:],
        own.keyword_only + of_law.keyword_only,
        own.defaults | of_law.defaults,
    )
    entries = parameter_entries(method)
    entries[place:place] = parameter_entries(law)
    if quick := law._shortcut(name):
        body = f"_target({', '.join(quick.arguments)})"
        return joined.compiled(name, body, quick.function), entries
    body = f"_target({of_law.passed_on()}).{name}({own.passed_on()})"
    return joined.compiled(name, body, law), entries


def _with_shapes(
    law: type[Frozen], method: Callable[..., Any]
) -> tuple[Callable[..., Any], list[str]]:
    """A class method, with all but the last of the law's parameters in the place of `shapes`."""
    own, shapes = Arguments.of(method), Arguments.of(law.__init__).positional[:-1]
    place = own.positional.index("shapes")
    joined = own._replace(positional=own.positional[:place] + shapes + own.positional[place + 1 :])
    entries = parameter_entries(method)
    entries[place : place + 1] = parameter_entries(law)[:-1]
    passed = own.passed_on().replace("shapes", f"({', '.join(shapes)},)")
    return joined.compiled(method.__name__, f"_target({passed})", method), entries


def read_only(value: Any) -> Any:
    """A value that no one else can change. A view is copied too, as its base may be writeable."""
    if hasattr(value, "setflags") and (value.flags.writeable or not value.flags.owndata):
        value = value.copy()
        value.setflags(write=False)
    return value
