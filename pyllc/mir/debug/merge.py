"""The debug location for code that stands for two places in the source."""

from __future__ import annotations

from pyllc.ir.metadata import Node
from pyllc.mir.debug.bindings import UNKNOWN, Binding, DebugLoc, Piece, Term, depth_of, paths_between
from pyllc.mir.debug.terms import same
from pyllc.mir.function import Function


class LocationMerger:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self._common: dict[tuple[Binding | None, Binding | None, str], Binding | None] = {}

    def merge(self, a: DebugLoc | None, b: DebugLoc | None) -> DebugLoc | None:
        """It keeps a line that both have, and else only the innermost inlined call that both are in."""
        if a is None or b is None:
            return None
        if a is b:
            return a
        ours, theirs = self._calls_around(a), self._calls_around(b)
        depth = 0
        while depth + 1 < min(len(ours), len(theirs)) and ours[depth] is theirs[depth]:
            depth += 1
        agree = all([ours[depth].written(name) == theirs[depth].written(name) for name in ("line", "scope")])
        calls = ["", *[call.reference for call in ours[:depth]]]
        key = a.bindings, b.bindings, calls[-1]
        if key not in self._common:
            self._common[key] = self._common_bindings(a.bindings, b.bindings, set(calls))
        return DebugLoc(ours[depth].reference, self._common[key], not agree or a.merged or b.merged)

    def _calls_around(self, location: DebugLoc) -> list[Node]:
        """The locations of the inlined calls that it is in, from the outermost, and then itself."""
        chain = [self.fn.module.metadata[location.reference]]
        while (call := chain[-1].node("inlinedAt")).present:
            chain.append(call)
        return chain[::-1]

    def _common_bindings(self, a: Binding | None, b: Binding | None, calls: set[str]) -> Binding | None:
        """What two sets of bindings agree on. Only the variables inlined at these calls can be seen."""
        left, entered = paths_between(a, b)
        ours, theirs = _latest(left, calls), _latest(entered, calls)
        common = left[-1].previous if left else a
        shared_depth = depth_of(common)
        for piece in {**ours, **theirs}:
            if same(ours.get(piece, UNKNOWN), theirs.get(piece, UNKNOWN)):
                common = self.fn.debug.bind(piece, ours[piece], common)
            elif piece.least_depth <= shared_depth:  # It may have an older value.
                common = self.fn.debug.bind(piece, UNKNOWN, common)
        return common


def _latest(path: list[Binding], calls: set[str]) -> dict[Piece, Term]:
    return {each.piece: each.term for each in reversed(path) if each.piece.variable.inlined_at in calls}
