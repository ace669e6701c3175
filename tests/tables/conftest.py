import json

import pytest
from typer.testing import CliRunner

from variate import InputError
from variate_cli.app import app
from variate_cli.input import opened
from variate_cli.output.flags import with_flags


@pytest.fixture
def variate():
    """Runs a command in this process. Gives its JSON with its notes, or raises its error."""

    def run(*arguments):
        opened._paths.clear()
        done = CliRunner().invoke(app, [*map(str, arguments), "--format", "json"])
        if isinstance(done.exception, InputError):
            raise InputError(with_flags(str(done.exception)))
        if done.exit_code not in (0, 1) or isinstance(done.exception, Exception):
            raise AssertionError(done.output) from done.exception
        return json.loads(done.stdout) | {"stderr": done.stderr, "exit": done.exit_code}

    return run


@pytest.fixture
def as_file(tmp_path):
    def save(frame, name="data.csv", **options):
        frame.to_csv(tmp_path / name, index=False, **options)
        return tmp_path / name

    return save
