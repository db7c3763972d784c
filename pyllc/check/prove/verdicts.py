"""What is to be proved, and what came of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Final

from pyllc.check.prove.cases import MOST_CASES, MOST_QUESTIONS, TOO_MANY_CASES, Case, every_case, running
from pyllc.check.prove.refinement import Claim, can_arise, refute
from pyllc.check.prove.samples import samples
from pyllc.check.prove.solver import Solver, Undecided
from pyllc.rules.source import Statement

PROVED: Final = "proved"
TESTED: Final = "tested"
OPAQUE: Final = "opaque"  # It uses an instruction that has no meaning, so nothing was checked.
UNUSED: Final = "unused"  # It applies to nothing. That is an error unless another of its group applies.
WRONG: Final = "wrong"
SAMPLES: Final = 300
FEW_SAMPLES: Final = 20
FEW_QUESTIONS: Final = 150

# Sets up one case, runs the code under test in it, and gives what must hold; or None if the code does not apply.
Attempt = Callable[[Case], Claim | None]


class Opaque(Exception):
    """An attempt met something that has no meaning. The message says what."""


@dataclass
class Obligation:
    """One thing to prove, such as a rule at one type. Those with one `file`, `line` and `name` are a group."""

    name: str
    variant: str  # Such as its type.
    file: str
    line: int
    attempt: Attempt
    kind: str = "rule"  # Or "contract", or "rewrite".
    stronger: Attempt | None = None  # One that implies it, and has fewer cases.
    only_tested: str = ""  # The reason, if no proof is to be tried or none would be complete.
    hints: Sequence[int] = ()  # Numbers for samples to try.
    most_cases: int = MOST_CASES
    samples: int = SAMPLES
    optional: bool = False  # Whether its whole group may find nothing to apply to on this target.

    @property
    def place(self) -> str:
        """Such as `combine/combines.rules:19`."""
        return Statement("", self.file, self.line).origin


@dataclass
class Verdict:
    outcome: str
    reason: str = ""
    lines: list[str] = field(default_factory=list)  # A counterexample.
    cases: int = 0  # That came to a claim.


def prove(attempt: Attempt, most_questions: int = MOST_QUESTIONS, most_cases: int = MOST_CASES) -> Verdict:
    """Tries every case. Raises Undecided or Opaque."""
    cases, arises, cut_short = 0, False, ""
    for case in every_case(Solver(), most_questions, most_cases):
        with running(case):
            claim = attempt(case)
            cut_short = cut_short or case.cut_short
            if claim is None:
                continue
            found = refute(case, claim)
            if found is not None:
                return Verdict(WRONG, found.reason, found.lines)
            cases += 1
            arises = arises or can_arise(case, claim)
    if not arises:
        return Verdict(UNUSED, cases=cases)
    return Verdict(TESTED if cut_short else PROVED, cut_short, cases=cases)


def sample(obligation: Obligation) -> Verdict:
    """Tries plain values, which depend only on the obligation's name. Raises Opaque."""
    cases = 0
    for case in samples(Solver(), obligation.samples, f"{obligation.name} {obligation.variant}", obligation.hints):
        with running(case), suppress(Undecided):
            claim = obligation.attempt(case)
            if claim is None:
                continue
            found = refute(case, claim)
            if found is not None:
                return Verdict(WRONG, found.reason, found.lines)
            case.counts = can_arise(case, claim)
            cases += case.counts
    return Verdict(TESTED if cases else UNUSED, cases=cases)


def decide(obligation: Obligation) -> Verdict:
    """Proves it, or else tests it."""
    try:
        return _decide(obligation)
    except Opaque as opaque:
        return Verdict(OPAQUE, str(opaque))


def _decide(obligation: Obligation) -> Verdict:
    reason = obligation.only_tested
    if not reason:
        try:
            return _shortcut(obligation) or prove(obligation.attempt, most_cases=obligation.most_cases)
        except Undecided as undecided:
            reason = str(undecided)
    verdict = sample(obligation)
    if verdict.outcome == UNUSED and not obligation.only_tested:
        return Verdict(OPAQUE, f"{reason}, and no sample applies to it")
    verdict.reason = verdict.reason or reason
    return verdict


def _shortcut(obligation: Obligation) -> Verdict | None:
    """If its own cases are many, a proof of the stronger claim will do, with a sample to show that it is of use."""
    if obligation.stronger is None:
        return None
    try:
        return prove(obligation.attempt, FEW_QUESTIONS)
    except Undecided as undecided:
        if str(undecided) != TOO_MANY_CASES:
            raise
    with suppress(Undecided):
        proof = prove(obligation.stronger, FEW_QUESTIONS)
        if proof.outcome == PROVED and sample(replace(obligation, samples=FEW_SAMPLES)).outcome == TESTED:
            return proof
    return None
