"""The verbs of the matrix and vector laws."""

from variate_cli.framework.dispatch import Commands, Family

WISHART_VERBS: dict[str, str] = {
    "sample": "sample:wishart",
    "logpdf": "facts:logpdf",
    "stats": "facts:stats",
    "cf": "facts:cf",
    "fit": "facts:fit",
}
INVERSE_WISHART_VERBS: dict[str, str] = {
    "sample": "sample:invwishart",
    "logpdf": "facts:logpdf",
    "stats": "facts:stats",
    "fit": "facts:fit",
}

COMMANDS: Commands = {
    "wishart": Family("The Wishart distribution.", WISHART_VERBS),
    "invwishart": Family("The inverse Wishart distribution.", INVERSE_WISHART_VERBS),
}
