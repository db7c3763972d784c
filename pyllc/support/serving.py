"""The program that each of `servers` runs. Requests come on its standard input, and replies leave on its output."""

from __future__ import annotations

import faulthandler
import gc
import os
import pickle
import signal
from contextlib import chdir
from pkgutil import resolve_name
from typing import Any

from pyllc.support.errors import CompileError
from pyllc.support.garbage import collect_after_module
from pyllc.support.processes import see_children_end


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The caller decides what an interrupt means.
    see_children_end()
    faulthandler.disable()
    gc.disable()
    with open(0, "rb") as requests, open(1, "wb") as replies:
        while requests.peek(1):
            separator, *request = pickle.load(requests)
            reply = pickle.dumps(_outcome(*request))
            replies.write(b"\n" + separator + reply)
            replies.flush()
            collect_after_module()
    os._exit(0)  # Quicker than taking the compiler apart.


def _outcome(function: str, args: tuple[Any, ...], folder: str, environment: dict[str, str]) -> tuple[bool, object]:
    if environment != dict(os.environ):
        os.environ.clear()
        os.environ.update(environment)
    try:
        with chdir(folder or os.curdir):
            return True, resolve_name(function)(*args)
    except CompileError as error:
        return False, error
    except Exception as error:
        from traceback import format_tb

        error.add_note("In the compiler's process:\n" + "".join(format_tb(error.__traceback__)))
        return False, error
