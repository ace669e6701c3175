"""A file's table as a command gets it, with each keyword in a message shown as its option."""

from contextlib import contextmanager

from variate import InputError, tables
from variate.errors import PARAMETER
from variate_cli.commands.data_sets import DataOptions


def as_option(mention):
    name, value = mention.groups()
    option = ("--no-" if value == "False" else "--") + name.replace("_", "-")
    return option if value in (None, "True", "False") else option + " " + value.strip('"')


@contextmanager
def opened(path, reading, columns):
    options = DataOptions(reading)
    try:
        with options.opened(path) as table:
            yield table, options.choices | {"columns": columns}
    except InputError as fault:
        raise InputError(PARAMETER.sub(as_option, fault.reason)) from None


def load(path, reading, columns=(), predictors=(), by=None):
    with opened(path, reading, columns) as (table, choices):
        return tables.observations(table, by=by, predictors=predictors, prices=False, **choices)


def load_blocks(path, reading):
    with opened(path, reading, ()) as (table, choices):
        return list(tables.observation_blocks(table, **choices).blocks)


def load_returns(path, reading, columns=(), prices=None):
    with opened(path, reading, columns) as (table, choices):
        return tables.history(table, prices=prices, **choices)
