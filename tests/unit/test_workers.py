"""When workers start."""

import os
from itertools import chain, repeat

import pytest

from pyllc.support import processes

JOBS = 20


def workers_started(monkeypatch, idle, workers, least_share):
    """For each worker, how many jobs the first process had done before it. `idle` has the answers of the machine."""
    done, starts, answers = [], [], chain(idle, repeat(idle[-1]))

    class Idler(processes.Child):
        def __init__(self, work):
            starts.append(len(done))
            super().__init__(dict)

    def work(n):
        done.append(n)
        return n * n

    monkeypatch.setattr(processes, "Child", Idler)
    monkeypatch.setattr(processes, "idle_cores", lambda: next(answers))
    assert processes.map_in_parallel(work, [10] * JOBS, workers, None, least_share) == [n * n for n in range(JOBS)]
    return starts


@pytest.mark.parametrize(
    "idle, least_share, starts",
    [
        ([8], 10, [0, 0]),
        ([0], 10, []),
        ([-3], 10, []),
        ([0, 0, 1, 0, 1], 10, [2, 4]),
        ([8], 100, [0]),
        ([0] * 12 + [8], 100, []),
        ([0], 0, [0, 0]),
    ],
    ids=["idle", "busy", "overloaded", "cores-come-free", "little-work", "too-late", "asked-for"],
)
def test_workers_wait_for_idle_cores(monkeypatch, idle, least_share, starts):
    assert workers_started(monkeypatch, idle, 3, least_share) == starts


def test_a_late_worker_takes_only_what_is_left(monkeypatch):
    answers = chain([0] * 5, repeat(1))
    monkeypatch.setattr(processes, "idle_cores", lambda: next(answers))
    results = processes.map_in_parallel(lambda n: (n, os.getpid()), [10] * JOBS, 2, None, 10)
    assert [n for n, _ in results] == list(range(JOBS))
    assert {pid for _, pid in results[:6]} == {os.getpid()}


def test_the_own_core_is_not_idle():
    assert processes.idle_cores() < os.cpu_count()
