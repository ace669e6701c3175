"""`variate risk`."""

from variate_cli.framework.dispatch import Commands

COMMANDS: Commands = {"risk": "portfolio:risk"}
