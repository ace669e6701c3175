"""`variate power` and `variate effect`."""

from variate_cli.framework.dispatch import CommandGroup, Commands

POWER_VERBS = {
    "ttest": "t_tests:ttest",
    "tost": "t_tests:tost",
    "correlation": "association:correlation",
    "regression": "association:regression",
    "chisq": "association:chisq",
    "anova": "between:anova",
    "contrast": "between:contrast",
    "factorial": "between:factorial",
    "repeated": "within:repeated",
    "manova": "within:manova",
    "hotelling": "within:hotelling",
}
EFFECT_VERBS = {name: f"effects:{name}" for name in ("d", "eta2", "r", "r2", "rmsea")}

COMMANDS: Commands = {
    "power": CommandGroup("Power, sample size and detectable effect.", POWER_VERBS),
    "effect": CommandGroup(
        "Effect sizes with exact intervals, from a paper's statistics.", EFFECT_VERBS
    ),
}
