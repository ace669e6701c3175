"""`variate cov`."""

from variate_cli.framework.dispatch import Commands

COMMANDS: Commands = {"cov": "estimate:cov"}
