"""Calls a function in another Python process, which then waits for the next call.

The caller lends it nothing but its folder and its environment: no thread, no signal handler and no memory. A server is
started as a new program, never forked, and it ends when its caller does.
"""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from itertools import takewhile
from typing import Any, Final

from pyllc.support.errors import CompileError
from pyllc.support.processes import cause_of_death, usable_cores

# A server finds its modules where its caller does.
PROGRAM: Final = "import sys; sys.path[:] = sys.argv[1:]; from pyllc.support.serving import serve; serve()"


class ServerDied(ChildProcessError):
    """Its text says how. `log` is what it printed during the call."""

    def __init__(self, cause: str, log: str) -> None:
        super().__init__(cause)
        self.log = log


class Server:
    """All that it prints comes back on one pipe. A line that no input can foresee parts that from a reply."""

    def __init__(self) -> None:
        isolation = "-I" if sys.flags.isolated else "-P"
        paths = [os.path.abspath(path) for path in sys.path if os.path.isabs(path) or _folder()]
        command = [sys.executable, isolation, "-c", PROGRAM, *paths]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, cwd=os.sep
        )
        self._requests: Any = self._process.stdin
        self._replies: Any = self._process.stdout
        self._separator = f"{os.urandom(16).hex()}\n".encode()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: str, args: tuple[object, ...]) -> tuple[bool, Any]:
        """Gives whether it succeeded, and its result or its exception."""
        with suppress(OSError):  # If it has died, its log says why.
            pickle.dump((self._separator, function, args, _folder(), dict(os.environ)), self._requests)
            self._requests.flush()
        log = b"".join(takewhile(lambda line: line != self._separator, self._replies))
        try:
            succeeded, value = pickle.load(self._replies)
        except (EOFError, pickle.UnpicklingError):
            raise ServerDied(cause_of_death(self._process.wait()), log.decode(errors="replace")) from None
        return succeeded, value

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self.disown()

    def disown(self) -> None:
        """Lets go of it, and sends it nothing that may be left in a buffer."""
        self._requests.raw.close()
        self._replies.raw.close()
        self._process.poll()  # In a forked child, this tells `Popen` that the process is another's.


class Pool:
    """Each call has a server to itself. There are no more of them than cores, and further calls wait their turn."""

    def __init__(self) -> None:
        self._turns = threading.Semaphore(usable_cores())
        self._idle: list[Server] = []
        self._busy: set[Server] = set()

    def call(self, function: str, args: tuple[object, ...], is_last: bool) -> Any:
        """Gives `function(*args)`, or raises its exception or ServerDied. `function` is `module:name`.

        The server is stopped after a call that `is_last` for it.
        """
        with self._turns:
            server = self._take()
            self._busy.add(server)
            is_reusable = False  # An interrupt leaves it in the middle of a call.
            try:
                succeeded, value = server.call(function, args)
                is_reusable = not is_last
            finally:
                self._busy.discard(server)
                if is_reusable:
                    self._idle.append(server)
                else:
                    server.stop()
        if not succeeded:
            raise value
        return value

    def _take(self) -> Server:
        with suppress(IndexError):
            while not (server := self._idle.pop()).is_alive():
                server.stop()
            return server
        try:
            return Server()
        except OSError as error:
            raise CompileError(f"cannot start the compiler's process, '{sys.executable}': {error.strerror}") from None

    def stop_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().stop()

    def start_afresh(self) -> None:
        """For a child that the caller has forked. Its parent goes on using the servers."""
        for server in [*self._idle, *self._busy]:
            server.disown()
        self._turns = threading.Semaphore(usable_cores())
        self._idle, self._busy = [], set()


def _folder() -> str:
    """The current one, or nothing if it has been deleted."""
    with suppress(OSError):
        return os.getcwd()
    return ""


POOL: Final = Pool()
atexit.register(POOL.stop_idle)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=POOL.start_afresh)
