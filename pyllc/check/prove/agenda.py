"""Gathers what there is to prove of a target, and shares it out among processes."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from pyllc.check.prove.contracts import install_contracts
from pyllc.check.prove.rewrites.knownbits import BY_INDUCTION
from pyllc.check.prove.rewrites.obligations import rewrite_obligations
from pyllc.check.prove.rules import rule_obligations, stages_of
from pyllc.check.prove.subject import Subject
from pyllc.check.prove.verdicts import Obligation, Verdict, decide
from pyllc.support.processes import map_in_parallel


def obligations_of(subject: Subject, files: Sequence[str]) -> list[Obligation]:
    """Those of some files, which may be users' or pyllc's own; with none, all of pyllc's."""
    declarations = [statement for _, statement in subject.book.helpers.declared.values()]
    own = {os.path.realpath(statement.file) for statement in (*stages_of(subject), *declarations)}
    for file in files:
        if os.path.realpath(file) not in own:
            subject.book = subject.book.with_file(file)
    wanted = {os.path.realpath(file) for file in files}

    def is_in(file: str) -> bool:
        return not files or os.path.realpath(file) in wanted

    contracts = [each for each in install_contracts(subject) if is_in(each.statement.file)]
    found = [each.obligation() for each in contracts if files or each.helper.name not in BY_INDUCTION]
    found += rule_obligations(subject, [statement for statement in stages_of(subject) if is_in(statement.file)])
    return found if files else found + rewrite_obligations(subject)


def is_wanted(obligation: Obligation, only: str) -> bool:
    """Whether it has this text. A number that ends the text must be the whole of its line's."""
    if ".rules:" in only and only[-1].isdigit():
        return f"{obligation.file}:{obligation.line}".endswith(only) or obligation.place.endswith(only)
    title = f"{obligation.name} {obligation.variant}"
    return any([only in text for text in (obligation.file, obligation.place, title, obligation.kind)])


def decide_all(obligations: list[Obligation], jobs: int, progress: Callable[[float], None] | None) -> list[Verdict]:
    return map_in_parallel(lambda index: decide(obligations[index]), [1] * len(obligations), jobs, progress)
