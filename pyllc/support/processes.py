"""Work in forked processes. A child inherits everything; only its result travels back, pickled.

Only pyllc's own processes fork, and only as a way to be quicker: without `fork`, work is done in turn.
"""

from __future__ import annotations

import os
import signal
from _pickle import dumps, loads  # `pickle` itself takes milliseconds to import.
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from typing import Any, Final

from pyllc.support.errors import CompileError

MOST_BATCHES: Final = 1024  # Their numbers must fit in a pipe at once.


def can_fork() -> bool:
    return hasattr(os, "fork")


def see_children_end() -> None:
    """A daemon ignores SIGCHLD, and so do the programs that it starts. They would never learn how a child ended."""
    if hasattr(signal, "SIGCHLD"):
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)


def cause_of_death(status: int) -> str:
    """For a status as `subprocess` gives it. It is 0 if the process that waited ignores SIGCHLD."""
    if status < 0:
        return str(signal.strsignal(-status))
    return f"exit status {status}" if status else "of an unknown cause"


class Child:
    """Runs `work` in a process of its own, from now until `result` or `stop`."""

    def __init__(self, work: Callable[[], object]) -> None:
        self._status: int | None = None  # Once it has ended.
        self._pipe, writer = os.pipe()
        try:
            self._pid = _fork()
        except OSError:
            os.close(self._pipe)
            os.close(writer)
            raise
        if not self._pid:
            try:
                os.close(self._pipe)
                with open(writer, "wb") as stream:
                    stream.write(dumps(_outcome(work)))
                os._exit(0)
            finally:
                os._exit(1)
        os.close(writer)

    def result(self) -> Any:
        """What `work` returned. Raises its CompileError, or ChildProcessError if the process died."""
        with open(self._pipe, "rb", closefd=False) as stream:
            data = stream.read()
        status = self._reap()
        if status:
            raise ChildProcessError(cause_of_death(status))
        succeeded, value = loads(data)
        if not succeeded:
            raise CompileError(*value)
        return value

    def has_failed(self) -> bool:
        return bool(self._wait(blocking=False))

    def stop(self) -> None:
        if self._pid:
            if self._status is None:
                os.kill(self._pid, signal.SIGKILL)
            self._reap()

    def _wait(self, blocking: bool) -> int | None:
        if self._status is None:
            ended, status = os.waitpid(self._pid, 0 if blocking else os.WNOHANG)
            if ended:
                self._status = os.waitstatus_to_exitcode(status)
        return self._status

    def _reap(self) -> int | None:
        status = self._wait(blocking=True)
        self._pid = 0
        os.close(self._pipe)
        return status


def _fork() -> int:
    """Forks a child that an interrupt simply kills. Until it is set up so, an interrupt waits."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        pid = os.fork()
        if not pid and signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # As it is in a shell's background job.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        return pid
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _outcome(work: Callable[[], object]) -> Any:
    try:
        return True, work()
    except CompileError as error:
        return False, error.fields()
    except OSError as error:
        return False, CompileError(f"a child process failed: {error.strerror or error}").fields()


def _start_workers(work: Callable[[], object], wanted: int, children: list[Child]) -> None:
    """Adds as many children as the limits on descriptors and processes allow, which may be none."""
    with suppress(OSError):
        for _ in range(wanted if can_fork() else 0):
            children.append(Child(work))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def idle_cores() -> int:
    """Of the whole machine, at this instant. Only Linux tells; elsewhere, all but this process's own count as idle."""
    running = 1
    with suppress(OSError), open("/proc/loadavg", "rb") as stream:
        running = int(stream.read().split()[3].partition(b"/")[0])
    return (os.cpu_count() or 1) - running


def map_in_parallel(
    work: Callable[[int], object],
    costs: list[int],
    workers: int,
    progress: Callable[[float], None] | None,
    least_share: int = 0,
) -> list[Any]:
    """`work(n)` for each index of `costs`, the costliest first, in this process and up to `workers` - 1 others.

    With a `least_share`, another joins only when a core is idle, and that much of the cost is left for it. In a
    parallel build it would else take a core from some other file, and repeat what this process has prepared.

    The queue is a pipe that holds the number of each batch, in two bytes. A read from it is atomic.
    """
    order = sorted(range(len(costs)), key=lambda n: -costs[n])
    batches = min(len(order), MOST_BATCHES)
    queue, filler = os.pipe()
    os.write(filler, b"".join([batch.to_bytes(2, "little") for batch in range(batches)]))
    os.close(filler)

    parent, children = os.getpid(), list[Child]()
    started = list(accumulate([sum([costs[n] for n in order[batch::batches]]) for batch in range(batches)], initial=0))

    def recruit(cost_left: int) -> None:
        wanted = min(workers - 1, cost_left // least_share) - len(children)
        if wanted > 0:
            _start_workers(drain, min(wanted, idle_cores()), children)

    def drain() -> dict[int, object]:
        """Takes batches from the queue until it is empty. It gives up when a process that shares the work has died."""
        done = {}
        is_parent = os.getpid() == parent
        while ticket := os.read(queue, 2):
            batch = int.from_bytes(ticket, "little")
            partner_died = any([child.has_failed() for child in children]) if is_parent else os.getppid() != parent
            if partner_died:
                break
            if is_parent and least_share:
                recruit(started[-1] - started[batch + 1])
            if is_parent and progress is not None:
                progress(started[batch] / max(started[-1], 1))
            for n in order[batch::batches]:
                done[n] = work(n)
        return done

    try:
        if not least_share:
            _start_workers(drain, workers - 1, children)
        results = drain()
        for child in sorted(children, key=Child.has_failed, reverse=True):
            results.update(child.result())
    except ChildProcessError as death:
        raise CompileError(f"a worker process died ({death})") from None
    finally:
        os.close(queue)
        for child in children:
            child.stop()
    return [results[n] for n in range(len(costs))]
