"""`variate test`."""

from variate_cli.framework.dispatch import CommandGroup, Commands

TESTS = {
    "mean": "means:mean",
    "manova": "means:manova",
    "repeated": "repeated:repeated",
    "equal-cov": "covariances:equal_cov",
    "sphericity": "covariances:sphericity",
    "independence": "covariances:independence",
    "cov": "covariances:cov",
    "spikes": "spikes:spikes",
}

COMMANDS: Commands = {
    "test": CommandGroup("Tests of means, repeated measures and covariances.", TESTS)
}
