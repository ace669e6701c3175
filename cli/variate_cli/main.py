"""The entry point: set the process up, run one command, and turn its ending into an exit status.

The command runs on a thread of its own. Python handles signals only on the main thread and only
between calls, so a main thread that computed could not stop in the middle of a long one.
"""

import gc
import io
import os
import signal
import sys
import threading
from typing import NoReturn

from variate._kernels import compiled
from variate._support.memory import let_malloc_reuse_memory
from variate.errors import NoSolutionError, VariateError
from variate_cli.output import leftovers
from variate_cli.output.console import note
from variate_cli.output.descriptors import whole_writes
from variate_cli.output.progress_bar import BAR

BLAS_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")
CLOSED_PIPE = 128 + 13  # What a shell reports for a program that SIGPIPE ended.
PATIENCE = 1.0  # Seconds after which a job counts as long.
REFRESH = 0.1  # Seconds between two drawings of the progress bar.
STACK_BYTES = 8 * 2**20  # As a main thread has. musl would give a new thread only 128 KiB.
LARGE_FRAME = 2**15  # In words. Its chunk is rounded up to twice this size.
UNCOMPILED = (
    "note: this is slow because the kernels are uncompiled; "
    "install a C compiler, then reinstall variate"
)


def main() -> NoReturn:
    _prepare_process()
    statuses: list[int] = []
    command = threading.Thread(target=lambda: statuses.append(_run()), daemon=True)
    command.start()
    _watch(command)
    if "matplotlib" in sys.modules:  # It may have a temporary folder to remove on the way out.
        sys.exit(statuses[0])
    # Every file is closed by now. Tearing the interpreter down would add a tenth to a short call.
    os._exit(statuses[0])


def _prepare_process() -> None:
    # Start-up makes many objects and no garbage; collecting during it costs milliseconds.
    gc.set_threshold(200_000)
    let_malloc_reuse_memory()  # That saves a tenth of a long stream's time.
    # --threads spreads blocks over our own threads. A BLAS pool would only delay the start.
    os.environ.update(dict.fromkeys(BLAS_THREAD_VARIABLES, "1"))
    threading.stack_size(STACK_BYTES)
    # CPython keeps frames in chunks of 16 KiB, and maps and frees one each time that calls cross a
    # chunk's end, which adds up to 15 ms to the imports. A large frame gets a chunk with room
    # to spare for all the calls below it.
    _run.__code__ = _run.__code__.replace(co_stacksize=LARGE_FRAME)
    for number in signal.Signals:
        if number.name in STOP_SIGNALS and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    # A stream is None if the caller closed it.
    sys.stdout = sys.stdout and whole_writes(sys.stdout)
    sys.stderr = whole_writes(sys.stderr) if sys.stderr else io.StringIO()


def _watch(command: threading.Thread) -> None:
    """Wait for the command, and show its progress once it has proved long."""
    command.join(PATIENCE)
    if command.is_alive() and not compiled():
        note(UNCOMPILED)
    while command.is_alive():
        BAR.draw()
        command.join(REFRESH)
    BAR.close()


def _stop(number: int, _frame: object) -> NoReturn:
    leftovers.remove_all()
    BAR.close()
    # A shell stops its own loop or script only if the signal is what ended us.
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)


def _run() -> int:
    try:
        from variate_cli.app import app

        return int(app(prog_name="variate") or 0)
    except SystemExit as ending:
        # typer ends with 1 on a closed pipe, which would read as a failed check.
        closed = isinstance(ending.__context__, BrokenPipeError)
        return CLOSED_PIPE if closed else int(ending.code or 0)
    except VariateError as error:
        note(f"error: {error}")
        return 1 if isinstance(error, NoSolutionError) else 2
    except OSError as error:
        note(f"error: {error.filename or 'standard output'}: {error.strerror or error}")
    except MemoryError:
        note("error: this job needs more memory than is available; make it smaller")
    except BaseException:
        # A fault of ours must not exit with 1 either.
        sys.__excepthook__(*sys.exc_info())
    return 2
