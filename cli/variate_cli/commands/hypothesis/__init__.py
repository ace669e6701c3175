"""`variate test`."""

from variate_cli.framework.dispatch import CommandGroup, Commands

TESTS = {
    "mean": "means:mean",
    "manova": "means:manova",
    "equal-cov": "covariances:equal_cov",
    "sphericity": "covariances:sphericity",
    "independence": "covariances:independence",
    "cov": "covariances:cov",
    "spikes": "spikes:spikes",
}

COMMANDS: Commands = {"test": CommandGroup("Exact tests of means and covariances.", TESTS)}
