"""The verbs of the matrix and vector laws. Their options follow from each law's class."""

from variate.multivariate import LAWS
from variate_cli.framework.dispatch import CommandGroup, Commands

VERBS = {"sample": "sample:matrices", "logpdf": "logpdf:of_matrices", "stats": "facts:stats"}
VECTOR_VERBS = {
    "sample": "sample:vectors",
    "logpdf": "logpdf:of_vectors",
    "cdf": "boxes:cdf",
    "outside": "boxes:outside",
    "ppf": "boxes:ppf",
}
# What differs from a plain matrix law. It is listed here so that help need not load any law.
OWN_VERBS = {
    "wishart": {"cf": "facts:cf", "fit": "facts:fit"},
    "invwishart": {"fit": "facts:fit"},
    "mvnormal": VECTOR_VERBS,
    "mvt": VECTOR_VERBS,
}


def family(name: str, help: str) -> CommandGroup:
    return CommandGroup(help, VERBS | OWN_VERBS.get(name, {}))


COMMANDS: Commands = {name: family(name, help) for name, help in LAWS.items()}
