"""`variate gibbs`."""

from variate_cli.framework.dispatch import Commands, Family

GIBBS_VERBS: dict[str, str] = {
    "normal": "normal:normal",
    "covariance": "linear:covariance",
    "regression": "linear:regression",
    "hierarchical": "hierarchical:hierarchical",
}

COMMANDS: Commands = {
    "gibbs": Family("Gibbs sampling, Bayesian covariance and regression.", GIBBS_VERBS)
}
