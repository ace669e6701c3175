"""The verbs of the scalar laws."""

from variate.univariate import LAWS, NONCENTRAL
from variate_cli.framework.dispatch import CommandGroup, Commands

POINT_VERBS = {verb: f"verbs:{verb}" for verb in ("cdf", "sf", "pdf", "ppf", "isf")}
NCP_VERBS = {"ncp": "verbs:ncp", "interval": "verbs:interval"}
LAW_VERBS = {"stats": "stats:stats", "sample": "stats:sample"}

COMMANDS: Commands = {
    name: CommandGroup(summary, POINT_VERBS | (NCP_VERBS if name in NONCENTRAL else {}) | LAW_VERBS)
    for name, summary in LAWS.items()
}
