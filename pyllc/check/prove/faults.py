"""Tests the prover: plants faults in copies of the rules, and counts those that it finds.

Some faults leave a rule right, such as a dropped guard that was more than it needed. So each copy that the prover
accepts is also run on many plain values, with no contract and no symbolic input, and must be right on them all.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Final

from pyllc.check.prove.report import Error, Report, group_of
from pyllc.check.prove.rules import RuleProof, stages_of
from pyllc.check.prove.subject import Subject
from pyllc.check.prove.verdicts import OPAQUE, PROVED, TESTED, UNUSED, WRONG, Obligation, Verdict, decide, sample
from pyllc.rules.book import RuleText
from pyllc.rules.source import Statement, Term, parse_term
from pyllc.support.errors import CompileError
from pyllc.support.processes import map_in_parallel

MISSED: Final = "missed"
SAMPLES: Final = 1_000  # Of a copy that the prover accepts, shared among its types,
FEWEST_SAMPLES: Final = 100  # each of which gets at least these.
NUMBER: Final = re.compile(r"(?<![\w.:])(?:0x[\da-fA-F]+|\d+)\b")


def _text_of(term: Term) -> str:
    name = f"{term.name}@" if term.name else ""
    return name + (term.word if term.items is None else f"({' '.join([term.word, *map(_text_of, term.items)])})")


def _swaps(term: Term) -> Iterator[Term]:
    """The term with two neighbouring operands exchanged, anywhere within it."""
    items = term.items or []
    for at, item in enumerate(items):
        if at and item.key != items[at - 1].key and term.word != "do":
            yield Term(term.word, [*items[: at - 1], item, items[at - 1], *items[at + 1 :]], term.name)
        for changed in _swaps(item):
            yield Term(term.word, [*items[:at], changed, *items[at + 1 :]], term.name)


def _off_by_one(text: str) -> Iterator[str]:
    for number in NUMBER.finditer(text):
        for step in (1, -1):
            yield f"{text[: number.start()]}{int(number[0], 0) + step}{text[number.end() :]}".replace("--", "")


def mutants(statement: Statement) -> dict[str, list[str]]:
    """By the kind of fault, the texts of a rule's broken copies."""
    text = RuleText(statement)
    spec = statement.text.partition(" ")[0]

    def rule(pattern: str = text.pattern, guard: str = text.guard, output: str = text.output) -> str:
        return " ".join(f"{spec} {pattern} {'if ' if guard else ''}{guard} => {output}".split())

    computed = [code for code in re.finditer(r"(?<=\s)\{([^}]*)\}", text.output)]
    return {
        "operands swapped": [rule(output=_text_of(each)) for each in _swaps(parse_term(text.output, statement))],
        "guard dropped": [rule(guard="")] if text.guard else [],
        "constant off by one": [
            *[rule(pattern=each) for each in _off_by_one(text.pattern)],
            *[rule(guard=each) for each in _off_by_one(text.guard)],
            *[rule(output=each) for each in _off_by_one(text.output)],
            *[rule(output=text.output.replace(code[0], f"{{({code[1]}) + 1}}", 1)) for code in computed],
        ],
    }


def _planted(subject: Subject, obligations: list[Obligation], count: int, seed: int) -> list[tuple[str, RuleProof]]:
    """Copies that still compile. The kinds of fault take turns, and each line of a file is as likely as another."""
    groups, stages, random = {group_of(each) for each in obligations}, stages_of(subject), Random(seed)
    pools: dict[str, dict[tuple[str, int], list[tuple[Statement, str]]]] = {}
    for statement in stages:
        if (
            statement.file,
            statement.line,
            " ".join(statement.text.split()),
        ) in groups and "G_INTRINSIC " not in statement.text:
            for kind, texts in mutants(statement).items():
                for text in texts:
                    pools.setdefault(kind, {}).setdefault((statement.file, statement.line), []).append(
                        (statement, text)
                    )
    found: list[tuple[str, RuleProof]] = []
    while pools and len(found) < count:
        kind = list(pools)[len(found) % len(pools)]
        line = random.choice(list(pools[kind]))
        statement, text = pools[kind][line].pop(random.randrange(len(pools[kind][line])))
        if not pools[kind][line]:
            del pools[kind][line]
        if not pools[kind]:
            del pools[kind]
        proof = RuleProof(subject, Statement(text, statement.file, statement.line), stages[statement])
        if _compiles(proof):
            found.append((kind, proof))
    return found


def _compiles(proof: RuleProof) -> bool:
    try:
        return bool(proof.rules)
    except CompileError:
        return False


def _judged(proof: RuleProof) -> Verdict:
    """WRONG if the prover finds the fault, MISSED if only the samples do, and PROVED if there is none to find."""
    accepted = []
    for obligation in proof.obligations():
        verdict = decide(obligation)
        if verdict.outcome in (WRONG, OPAQUE):
            return verdict
        if verdict.outcome != UNUSED:
            accepted.append(obligation)
    each = max(SAMPLES // max(len(accepted), 1), FEWEST_SAMPLES)
    for obligation in accepted:
        verdict = sample(replace(obligation, variant=f"{obligation.variant} again", samples=each))
        if verdict.outcome != TESTED:
            return Verdict(MISSED, verdict.reason or "no sample applies to it", verdict.lines)
    return Verdict(PROVED if accepted else UNUSED)


class FaultReport(Report):
    def errors(self, reports: Sequence[Report]) -> list[Error]:
        missed = [(each, verdict) for each, verdict in self.results if verdict.outcome == MISSED]
        return [
            (
                CompileError(f"the prover accepts this, but {verdict.reason}", each.file, each.line, 0, each.name),
                verdict.lines,
            )
            for each, verdict in missed
        ]

    def lines(self, listing: bool, reports: Sequence[Report]) -> list[str]:
        counts = Counter([verdict.outcome for _, verdict in self.results])
        harmful = counts[WRONG] + counts[MISSED]
        others = f"{counts[PROVED]} leave the rule right, and {counts[UNUSED] + counts[OPAQUE]} apply to nothing"
        summary = f"of {len(self.results)} planted faults, {others}; {counts[WRONG]} of the other {harmful} were found"
        return [*(self.listing() if listing else []), f"{self.target}: {summary}"]


def fault_report(
    subject: Subject,
    obligations: list[Obligation],
    count: int,
    seed: int,
    jobs: int,
    progress: Callable[[float], None] | None,
) -> Report:
    planted = _planted(subject, obligations, count, seed)
    verdicts = map_in_parallel(lambda index: _judged(planted[index][1]), [1] * len(planted), jobs, progress)
    return FaultReport(
        subject.name, [replace(proof.obligations()[0], variant=kind) for kind, proof in planted], verdicts
    )
