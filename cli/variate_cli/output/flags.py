"""The library's parameter names, shown as the running command's options."""

import re
from collections.abc import Mapping

from variate.errors import PARAMETER

# How these names are shown when the running command has no such option.
ELSEWHERE = {
    "allow_singular": "--allow-singular",
    "nearest_valid": "`variate validate matrix --repair FILE`",
}
_flags: dict[str, str] = {}


def use_flags(flags: Mapping[str, str]) -> None:
    """Record the running command's options, each under its parameter's name."""
    _flags.clear()
    _flags.update(flags)


def with_flags(message: str) -> str:
    """The message with `prior_df` as --prior-df, and `method="shrink"` as --method shrink."""
    return PARAMETER.sub(_as_flag, message)


def _as_flag(mention: re.Match[str]) -> str:
    name, value = mention.groups()
    flag = _flags.get(name.lower().replace(".", "_"), ELSEWHERE.get(name))
    if flag is None:
        return mention[0].strip("`")
    if value in (None, "True"):
        return flag
    if value == "False":
        return "--no-" + flag.removeprefix("--")
    import shlex

    is_quoted = value[0] == value[-1] and value[0] in "\"'"
    return f"{flag} {shlex.quote(value[1:-1]) if is_quoted else value}"
