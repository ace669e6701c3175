# Written by tools/write_stubs.py. Do not edit.
# ruff: noqa
# fmt: off

from variate._support.frozen import Unfrozen
