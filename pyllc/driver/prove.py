"""The `pyllc-prove` command. The core is imported only once it is sure to come from its sources."""

from __future__ import annotations

import gc
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Final

import click

from pyllc.check.sources import use_sources
from pyllc.driver.progress import Progress
from pyllc.support.diagnostics import report, reporting
from pyllc.support.errors import CompileError
from pyllc.support.flags import Command, Flag, Number, Switch
from pyllc.support.processes import usable_cores
from pyllc.targets import TARGETS, Entry, find_entry

if TYPE_CHECKING:
    from pyllc.check.prove.subject import Subject
    from pyllc.check.prove.verdicts import Obligation

DEEPEST_RECURSION: Final = 10_000  # Terms are built and read recursively.
OBJECTS_BETWEEN_COLLECTIONS: Final = 100_000
COMMAND: Final = Command(
    "pyllc-prove [FILE.rules]...",
    "Proves that rules keep the meaning of what they rewrite. With no file, it takes pyllc's own.",
    [
        Flag("-march", "NAME", "The target. By default, each that the rules can be for.", ""),
        Flag("-only", "TEXT", "Only what has this in its place or its text, such as integer.rules:40 or G_MUL.", ""),
        Switch("-list listing", "Print each verdict."),
        Number("-j jobs", "N", "Processes; 0 is one a core.", least=0, default=0),
        Number("-plant-faults faults", "N", "Prove N broken copies of the rules.", least=0, default=0),
        Number("-seed", "N", "Which faults are planted.", default=0),
    ],
)


def _subjects(entries: list[Entry], files: tuple[str, ...]) -> list[tuple[Subject, list[Obligation]]]:
    """Each target that the files can be for, with what there is to prove of it."""
    from pyllc.check.prove.agenda import obligations_of
    from pyllc.check.prove.subject import Subject

    found, errors = [], []
    for entry in entries:
        subject = Subject(entry.name, import_module(f"pyllc.targets.{entry.name}.target").TARGET, entry.layout)
        try:
            found.append((subject, obligations_of(subject, files)))
        except CompileError as error:
            if not files:
                raise
            errors.append(error)
    if not found:
        furthest = max(errors, key=lambda error: (error.line, not error.message.startswith("unknown opcode")))
        if len({error.fields() for error in errors}) > 1:
            furthest.message += f" (for {entries[errors.index(furthest)].name}; no other target takes the file either)"
        raise furthest
    return found


def _prove(files: tuple[str, ...], march: str, only: str, listing: bool, jobs: int, faults: int, seed: int) -> bool:
    """Gives whether all holds."""
    from pyllc.check.prove.agenda import decide_all, is_wanted
    from pyllc.check.prove.faults import fault_report
    from pyllc.check.prove.report import Report

    subjects = _subjects([find_entry(march)] if march else TARGETS, files)
    subjects = [(subject, [each for each in everything if is_wanted(each, only)]) for subject, everything in subjects]
    if not any([obligations for _, obligations in subjects]):
        raise CompileError(f"nothing to prove has '{only}' in it" if only else "there is no rule to prove")
    reports = []
    for subject, obligations in subjects:
        progress = Progress(subject.name)
        show = progress.show if sys.stderr.isatty() else None
        try:
            if faults:
                reports.append(fault_report(subject, obligations, faults, seed, jobs, show))
            elif obligations:
                reports.append(Report(subject.name, obligations, decide_all(obligations, jobs, show)))
        finally:
            progress.close()
    errors = [error for each in reports for error in each.errors(reports)]
    for error, lines in errors:
        report(error)
        click.echo("".join([f"  {line}\n" for line in lines]), err=True, nl=False)
    for each in reports:
        click.echo("\n".join(each.lines(listing, reports)))
    return not errors


def main(args: list[str] | None = None) -> None:
    flags, files = COMMAND.start(args)
    flags["jobs"] = flags["jobs"] or usable_cores()
    with reporting():
        if find_spec("bitwuzla") is None:
            raise CompileError("pyllc-prove needs a solver: in a clone, pip install '.[prove]'")
        use_sources()
        sys.setrecursionlimit(DEEPEST_RECURSION)
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        holds = _prove(tuple(files), **flags)
        sys.stdout.flush()
    os._exit(not holds)  # Quicker than taking the terms apart.


if __name__ == "__main__":
    main()
