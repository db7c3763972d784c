"""Writes output, whole or not at all where the folder allows; and stands in for closed standard streams."""

from __future__ import annotations

import errno
import io
import os
import stat
import sys
from contextlib import suppress
from typing import Final

from pyllc.support.errors import CompileError

# Why a file that can be written to may still not be replaced: its folder is read-only or sticky, or it is mounted.
CANNOT_REPLACE: Final = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY)


def hold_standard_streams() -> None:
    """Fills each closed standard stream, whose number would otherwise go to the next pipe or file that is opened.

    Reading a closed input and writing a closed output still fail. Messages to a closed standard error are lost.
    """
    if sys.stdin is None:
        sys.stdin = _null_stream(os.O_WRONLY, "r")
    if sys.stdout is None:
        sys.stdout = _null_stream(os.O_RDONLY, "w")
    if sys.stderr is None:
        sys.stderr = _null_stream(os.O_WRONLY, "w")


def _null_stream(access: int, mode: str) -> io.TextIOWrapper:
    """The null device, at the lowest free number. It has no buffer, so nothing is left to fail at exit."""
    number = os.open(os.devnull, access)
    os.set_inheritable(number, True)
    return io.TextIOWrapper(io.FileIO(number, mode, closefd=False), "utf-8", "replace", write_through=True)


def write(name: str, data: bytes) -> None:
    """`-` is standard output. A file is replaced once its successor is complete; a pipe or a device is written to."""
    try:
        if name == "-":
            with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
                stream.write(data)
        elif os.path.exists(name) and (not os.path.isfile(name) or name.startswith(("/dev/std", "/dev/fd/", "/proc/"))):
            with open(name, "ab") as stream:
                stream.write(data)
        else:
            _write_file(os.path.realpath(name), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CompileError(f"cannot write the output: {error.strerror}", "<stdout>" if name == "-" else name) from None


def _write_file(path: str, data: bytes) -> None:
    try:
        _replace(path, data)
    except OSError as error:
        if error.errno not in CANNOT_REPLACE:
            raise
        with open(path, "wb") as stream:
            stream.write(data)


def _replace(path: str, data: bytes) -> None:
    draft = os.path.join(os.path.dirname(path), f".pyllc-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as stream:
            stream.write(data)
        with suppress(FileNotFoundError):
            os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
