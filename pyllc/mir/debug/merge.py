"""The debug location for code that stands for two places in the source."""

from __future__ import annotations

from pyllc.ir.metadata import Node
from pyllc.mir.debug.bindings import UNKNOWN, Binding, DebugLoc, Piece, Term, paths_between
from pyllc.mir.debug.terms import same
from pyllc.mir.function import Function


class LocationMerger:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self._common: dict[tuple[Binding | None, Binding | None], Binding | None] = {}

    def merge(self, a: DebugLoc | None, b: DebugLoc | None) -> DebugLoc | None:
        """It keeps a line that both have, and else only the innermost inlined call that both are in."""
        if a is None or b is None:
            return None
        if a is b:
            return a
        metadata = self.fn.module.metadata
        ours, theirs = _calls_around(metadata[a.reference]), _calls_around(metadata[b.reference])
        depth = 0
        while depth + 1 < min(len(ours), len(theirs)) and ours[depth] is theirs[depth]:
            depth += 1
        agree = all([ours[depth].written(name) == theirs[depth].written(name) for name in ("line", "scope")])
        merged = not agree or a.merged or b.merged
        return DebugLoc(ours[depth].reference, self.common_bindings(a.bindings, b.bindings), merged)

    def common_bindings(self, a: Binding | None, b: Binding | None) -> Binding | None:
        """Those of `a`, with each piece unknown that may have another value in `b`."""
        if (a, b) not in self._common:
            left, entered = paths_between(a, b)
            ours, theirs = _latest(left), _latest(entered)
            common = a
            for piece in {**ours, **theirs}:
                if not same(ours.get(piece, UNKNOWN), theirs.get(piece, UNKNOWN)):
                    common = self.fn.debug.bind(piece, UNKNOWN, common)
            self._common[a, b] = common
        return self._common[a, b]


def _latest(path: list[Binding]) -> dict[Piece, Term]:
    return {binding.piece: binding.term for binding in reversed(path)}


def _calls_around(location: Node) -> list[Node]:
    """The locations of the inlined calls that it is in, from the outermost, and then itself."""
    chain = [location]
    while chain[-1].node("inlinedAt").present:
        chain.append(chain[-1].node("inlinedAt"))
    return chain[::-1]
