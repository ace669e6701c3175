"""Files that are replaced only by a complete result."""

import errno
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from variate.errors import InputError
from variate_cli.output import leftovers

# Names of open descriptors. Even if one leads to a file, it is appended to and never replaced.
OPEN_DESCRIPTOR = r"/dev/(stdout|stderr|fd/\d+)|/proc/(self|\d+)/fd/\d+"
STANDARD_OUTPUT = "standard output"

_claimed: set[Path] = set()


def writable(path: str) -> str:
    """Check that a result could be written to `path`, and return it. No file is left behind."""
    with _explained(path):
        if path != "-" and (target := _replaceable(path)):
            if target in _claimed:
                raise InputError(f"{path} is named for two outputs; give each its own file")
            _claimed.add(target)
            with _temporary_beside(target):
                pass
    return path


@contextmanager
def open_destination(path: str | None) -> Iterator[BinaryIO]:
    """Standard output for None or `-`; otherwise a file that takes the path's place on success."""
    if path is None or path == "-":
        with _explained(STANDARD_OUTPUT):
            if sys.stdout is None:
                raise OSError(errno.EBADF, "it is closed")
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    with _explained(path):
        target = _replaceable(path)
        if target is None:
            with Path(path).open("ab") as stream:
                yield stream
            return
        with _temporary_beside(target) as (temporary, file):
            yield file
            file.close()
            temporary.replace(target)


def _replaceable(path: str) -> Path | None:
    """The file behind `path`, or None for a device, pipe or descriptor, which is not replaced."""
    target = Path(path)
    if target.is_dir() or path.endswith("/"):
        raise OSError(errno.EISDIR, "it is a folder; name a file")
    if target.exists():
        if not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if not target.is_file() or re.fullmatch(OPEN_DESCRIPTOR, path):
            return None
    elif not target.parent.is_dir():
        raise OSError(errno.ENOENT, f"the folder {target.parent} does not exist")
    return Path(os.path.realpath(target))


@contextmanager
def _temporary_beside(target: Path) -> Iterator[tuple[Path, BinaryIO]]:
    temporary = target.with_name(f".variate-{os.urandom(6).hex()}.tmp")

    def remove(_file: BinaryIO) -> None:
        temporary.unlink(missing_ok=True)

    with leftovers.temporary(lambda: temporary.open("xb"), remove) as file, file:
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        yield temporary, file


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        # Windows reports a pipe whose reader has gone as an invalid argument.
        if error.errno == errno.EINVAL and sys.platform == "win32" and name == STANDARD_OUTPUT:
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
        raise InputError(f"cannot write {name}: {error.strerror or error}") from error
