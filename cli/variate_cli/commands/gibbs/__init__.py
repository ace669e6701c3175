"""`variate gibbs`."""

from variate_cli.framework.dispatch import CommandGroup, Commands

GIBBS_VERBS: dict[str, str] = {
    "normal": "normal:normal",
    "covariance": "linear:covariance",
    "regression": "linear:regression",
    "hierarchical": "hierarchical:hierarchical",
}

COMMANDS: Commands = {
    "gibbs": CommandGroup("Gibbs sampling, Bayesian covariance and regression.", GIBBS_VERBS)
}
