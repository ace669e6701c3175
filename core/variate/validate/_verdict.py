"""The names that the command's results still import from here."""

from variate.validate.verdict import Check as Check

all_ok = all
