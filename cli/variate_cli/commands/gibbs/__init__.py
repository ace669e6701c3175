"""`variate gibbs`."""

from variate_cli.framework.dispatch import Commands, Family

GIBBS_VERBS: dict[str, str] = {
    "normal": "models:normal",
    "covariance": "models:covariance",
    "regression": "models:regression",
}

COMMANDS: Commands = {
    "gibbs": Family("Gibbs sampling, Bayesian covariance and regression.", GIBBS_VERBS)
}
