"""`variate validate`."""

from variate_cli.framework.dispatch import CommandGroup, Commands

VALIDATE_VERBS: dict[str, str] = {
    "matrix": "matrix:matrix",
    "engine": "engine:engine",
    "draws": "draws:draws",
    "points": "points:points",
    "values": "values:values",
    "chains": "chains:chains",
}

COMMANDS: Commands = {
    "validate": CommandGroup(
        "Check a matrix, draws, values, chains or the engine.", VALIDATE_VERBS, default="matrix"
    )
}
