"""One run of the legalizer for all the CPUs that it cannot tell apart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from functools import cache
from typing import Any

from pyllc.check.prove.cases import Case
from pyllc.check.prove.subject import Subject
from pyllc.isel.legality import Action
from pyllc.pipeline.features import switched
from pyllc.pipeline.subtarget import Subtarget


@cache
def subtarget_of(subject: Subject, cpu: str) -> Subtarget:
    features: set[str] = set()
    for feature in subject.target.cpus[cpu].split():
        switched(features, feature, subject.target.implied)
    return subject.subtarget(frozenset(features))


class AnyCpu:
    """Its `machine` and `lowering` answer for all of `names`. Where those differ, the case keeps some that agree.

    Their registers must hold the same types. Library functions are called by the convention of the first.
    """

    def __init__(self, case: Case, subject: Subject, names: Sequence[str]) -> None:
        self.case = case
        self.subject = subject
        self.names = list(names)
        first = self._first()
        self.machine, self.lowering = copy(first.machine), copy(first.lowering)
        self.lowering.legality = copy(first.lowering.legality)
        vars(self.machine)["has"] = self._has
        vars(self.lowering.legality)["lookup"] = self._lookup

    def _first(self) -> Subtarget:
        return subtarget_of(self.subject, self.names[0])

    def _agree_on(self, question: Callable[[Subtarget], object]) -> None:
        groups: dict[object, list[str]] = {}
        for name in self.names:
            groups.setdefault(question(subtarget_of(self.subject, name)), []).append(name)
        if len(groups) > 1:
            self.names = self.case.pick(list(groups.values()))

    def _has(self, feature: str) -> bool:
        self._agree_on(lambda subtarget: subtarget.machine.has(feature))
        return self._first().machine.has(feature)

    def _lookup(self, *query: Any) -> Action:
        self._agree_on(lambda subtarget: tuple(vars(subtarget.lowering.legality.lookup(*query)).values()))
        return self._first().lowering.legality.lookup(*query)
