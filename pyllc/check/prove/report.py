"""What the command says of one target."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from textwrap import wrap
from typing import Final

from pyllc.check.prove.verdicts import OPAQUE, PROVED, TESTED, UNUSED, WRONG, Obligation, Verdict
from pyllc.support.errors import CompileError

WIDTH: Final = 120
Error = tuple[CompileError, list[str]]  # With the lines of its counterexample.


def group_of(obligation: Obligation) -> tuple[str, int, str]:
    return obligation.file, obligation.line, obligation.name


class Report:
    def __init__(self, target: str, obligations: list[Obligation], verdicts: list[Verdict]) -> None:
        self.target = target
        self.results = list(zip(obligations, verdicts, strict=True))
        self.used = {group_of(each) for each, verdict in self.results if verdict.outcome != UNUSED}
        self.matched = {group_of(each) for each, verdict in self.results if verdict.cases}

    def _unsatisfied(self, reports: Sequence[Report]) -> list[Obligation]:
        """One of each group that applies to nothing, here or on another of the targets."""
        found = {}
        for each, _ in self.results:
            group = group_of(each)
            # A shared rule may be for other targets' instructions. Where it does match, its guard must be of use.
            is_for_others = len(reports) == 1 and group not in self.matched
            is_excused = each.optional and (each.kind != "rule" or is_for_others)
            if not is_excused and not any([group in report.used for report in reports]):
                found[group] = each
        return list(found.values())

    def errors(self, reports: Sequence[Report]) -> list[Error]:
        """One for each line of a file that is at fault. `reports` are those of all the targets of this run."""
        found: dict[object, Error] = {}
        for each, verdict in self.results:
            if verdict.outcome == WRONG:
                where = f"for {each.variant} on {self.target}" if each.variant else f"on {self.target}"
                subject = "helper" if each.kind == "contract" else each.kind
                error = _error(each, f"this {subject} is wrong {where}: {verdict.reason}")
                found.setdefault(each.place if each.kind == "rule" else group_of(each), (error, verdict.lines))
        for each in self._unsatisfied(reports):
            if group_of(each) in self.matched:
                reason = "nothing satisfies the guard of this rule, or all that does is undefined"
            else:
                reason = f"this {each.kind} matches nothing that can occur at its stage"
            found.setdefault(
                each.place if each.kind == "rule" else group_of(each), (_error(each, f"{reason} on {self.target}"), [])
            )
        return list(found.values())

    def listing(self) -> list[str]:
        lines = []
        for each, verdict in self.results:
            reason = f" ({verdict.reason})" if verdict.reason else ""
            lines.append(f"{each.place}: {verdict.outcome}{reason}: {each.variant or '_'}: {each.name}")
        return lines

    def lines(self, listing: bool, reports: Sequence[Report]) -> list[str]:
        """The reasons for what is not proved, and last the counts."""
        lines = self.listing() if listing else []
        for outcome, heading in ((TESTED, "only tested"), (OPAQUE, "not checked")):
            places: dict[str, list[str]] = {}
            for each, verdict in self.results:
                if verdict.outcome == outcome:
                    places.setdefault(verdict.reason, []).append(each.place)
            for reason, where in places.items():
                lines.append(f"{self.target}: {len(where)} {heading}, as {reason}")
                lines += wrap(_shortened(where), WIDTH, initial_indent="  ", subsequent_indent="  ")
        counts = Counter([verdict.outcome for _, verdict in self.results])
        wrong = counts[WRONG] + len(self._unsatisfied(reports))
        summary = f"{counts[PROVED]} proved, {counts[TESTED]} only tested, {counts[OPAQUE]} opaque, {wrong} wrong"
        return [*lines, f"{self.target}: {summary}"]


def _error(obligation: Obligation, message: str) -> CompileError:
    return CompileError(message, obligation.file, obligation.line, 0, obligation.name)


def _shortened(places: list[str]) -> str:
    """Such as `a.rules:3,7 b.rules:1`."""
    by_file: dict[str, list[str]] = {}
    for place in dict.fromkeys(places):
        file, _, line = place.rpartition(":")
        by_file.setdefault(file, []).append(line)
    return "; ".join([f"{file}:{', '.join(lines)}" for file, lines in by_file.items()])
