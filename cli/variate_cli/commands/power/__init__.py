"""`variate power`."""

from variate_cli.framework.dispatch import Commands, Family

POWER_VERBS: dict[str, str] = {
    "ttest": "designs:ttest",
    "anova": "designs:anova",
    "factorial": "designs:factorial",
    "regression": "designs:regression",
    "chisq": "designs:chisq",
    "hotelling": "designs:hotelling",
}

COMMANDS: Commands = {"power": Family("Power, sample size and detectable effect.", POWER_VERBS)}
