"""The verbs of the scalar laws."""

import variate
from variate_cli.framework.dispatch import Commands, Family

NONCENTRAL_VERBS: dict[str, str] = {
    "cdf": "verbs:cdf",
    "sf": "verbs:sf",
    "pdf": "verbs:pdf",
    "ppf": "verbs:ppf",
    "isf": "verbs:isf",
    "ncp": "verbs:ncp",
    "interval": "verbs:interval",
    "stats": "stats:stats",
    "sample": "stats:sample",
}

COMMANDS: Commands = {
    name: Family(f"The noncentral {title} distribution.", NONCENTRAL_VERBS)
    for name, title in variate.NONCENTRAL.items()
}
