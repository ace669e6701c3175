"""The entry point: set the process up, run one command, and turn its ending into an exit status."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from variate.errors import NoSolutionError, VariateError
from variate_cli.output.console import note, warn_if_slow

BLAS_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Turned into an exception, so that unfinished files are removed on the way out.
STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")
CLOSED_PIPE = 128 + 13  # What a shell reports for a program that SIGPIPE ended.


class Stopped(BaseException):
    """The argument is the signal's number."""


def main() -> NoReturn:
    # Start-up makes many objects and no garbage; collecting during it costs milliseconds.
    gc.set_threshold(200_000)
    # Once it has freed a block this large, glibc reuses smaller ones instead of mapping fresh pages
    # for each (mallopt(3), M_MMAP_THRESHOLD). That saves a tenth of a long stream's time.
    bytes(16 * 2**20)
    # --threads spreads blocks over our own threads. A BLAS pool would only delay the start.
    os.environ.update(dict.fromkeys(BLAS_THREAD_VARIABLES, "1"))
    for number in signal.Signals:
        if number.name in STOP_SIGNALS and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    sys.stderr = sys.stderr or io.StringIO()  # It is None if the caller closed it.
    warn_if_slow()
    status = _run()
    with suppress(OSError, AttributeError):
        sys.stdout.flush()
    if "matplotlib" in sys.modules:  # It may have a temporary folder to remove on the way out.
        sys.exit(status)
    # Every file is closed by now. Tearing the interpreter down would add a tenth to a short call.
    os._exit(status)


def _stop(number: int, _frame: object) -> NoReturn:
    raise Stopped(number)


def _run() -> int:
    try:
        from variate_cli.app import app

        return int(app(prog_name="variate") or 0)
    except SystemExit as ending:
        # typer ends with 1 on a closed pipe, which would read as a failed check.
        closed = isinstance(ending.__context__, BrokenPipeError)
        return CLOSED_PIPE if closed else int(ending.code or 0)
    except Stopped as stop:
        # A shell stops its own loop or script only if the signal is what ended us.
        number: int = stop.args[0]
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        return 128 + number
    except VariateError as error:
        note(f"error: {error}")
        return 1 if isinstance(error, NoSolutionError) else 2
    except OSError as error:
        note(f"error: {error.filename or 'standard output'}: {error.strerror or error}")
    except MemoryError:
        note("error: this job needs more memory than is available; make it smaller")
    except Exception:
        # A fault of ours must not exit with 1 either.
        sys.__excepthook__(*sys.exc_info())
    return 2
