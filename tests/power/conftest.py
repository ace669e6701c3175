import json
import shlex

import pytest
from typer.testing import CliRunner

from variate import InputError, NoSolutionError
from variate_cli.app import app
from variate_cli.output.flags import with_flags

STATUS = {InputError: 2, NoSolutionError: 1}


@pytest.fixture
def variate():
    """Runs a command line in this process, which is fifty times quicker than starting one."""

    def run(line, status=0, stdin=None):
        done = CliRunner().invoke(app, shlex.split(line), input=stdin)
        if type(done.exception) in STATUS:
            assert STATUS[type(done.exception)] == status, done.exception
            return with_flags(str(done.exception))
        assert done.exit_code == status and not isinstance(done.exception, Exception), done.output
        return json.loads(done.stdout) if line.endswith("json") else " ".join(done.output.split())

    return run
