"""Writes output whole or not at all."""

from __future__ import annotations

import os
import stat
import sys
from contextlib import suppress

from pyllc.errors import CompileError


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
            _replace(os.path.realpath(name), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CompileError(f"cannot write the output: {error.strerror}", "<stdout>" if name == "-" else name) from None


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
