"""The lexical blocks and inlined calls of a function, and the instructions that belong to each."""

from __future__ import annotations

from pyllc.emit.debug.listing import Listing, Range
from pyllc.ir.metadata import Node
from pyllc.mir.debug.bindings import DebugLoc


class Scope:
    """A DISubprogram or a DILexicalBlock, in the copy that was inlined at the location `call`, if that is present."""

    def __init__(self, node: Node, call: Node, parent: Scope | None) -> None:
        self.node = node
        self.call = call
        self.parent = parent
        self.depth: int = 0 if parent is None else parent.depth + 1
        self.ranges: list[Range] = []


def enclosing_scope(node: Node) -> Node:
    """The `scope` of a node. A DILexicalBlockFile is none: it only changes the file."""
    scope = node.node("scope")
    while scope.kind == "DILexicalBlockFile":
        scope = scope.node("scope")
    return scope


def enclosing_function(scope: Node) -> Node:
    while scope.kind.startswith("DILexicalBlock"):
        scope = scope.node("scope")
    return scope


def scopes_between(start: Scope, end: Scope) -> tuple[list[Scope], list[Scope]]:
    """Those that are left on the way from one to another, and those that are entered."""
    left: list[Scope] = []
    entered: list[Scope] = []
    while start is not end:
        if start.depth >= end.depth and start.parent is not None:
            left.append(start)
            start = start.parent
        elif end.parent is not None:
            entered.append(end)
            end = end.parent
    return left, entered


class ScopeTree:
    """`scopes` has those that have code, each after its parent. `at` has the innermost one of each instruction."""

    def __init__(self, listing: Listing, subprogram: Node) -> None:
        self.metadata = subprogram.table
        self.root = Scope(subprogram, self.metadata.empty, None)
        self.scopes = {(subprogram, self.metadata.empty): self.root}
        self.at: list[Scope] = []
        has_begun = False  # The prologue belongs to the function itself.
        for inst, location in zip(listing.instrs, listing.locations, strict=True):
            has_begun = has_begun or inst.debug_loc is not None
            self.at.append(self._scope_of(location) if location is not None and has_begun else self.root)
        self._find_ranges(listing.end)

    def find(self, node: Node, call: Node) -> Scope | None:
        """The scope of a variable or a label, if that has any code."""
        return self.scopes.get((enclosing_scope(node), call))

    def _scope_of(self, location: DebugLoc) -> Scope:
        source = self.metadata[location.reference]
        node, call = enclosing_scope(source), source.node("inlinedAt")
        if location.merged:
            node = enclosing_function(node)
        scope = self.scopes.get((node, call))
        return self._new_scope(node, call) if scope is None else scope

    def _new_scope(self, node: Node, call: Node) -> Scope:
        """With those around it that are new too."""
        missing = []
        while (node, call) not in self.scopes and (node.kind == "DILexicalBlock" or call.present):
            missing.append((node, call))
            if node.kind == "DILexicalBlock":
                node = enclosing_scope(node)
            else:
                node, call = enclosing_scope(call), call.node("inlinedAt")
        scope = self.scopes.get((node, call), self.root)
        for node, call in reversed(missing):
            scope = self.scopes[node, call] = Scope(node, call, scope)
        return scope

    def _find_ranges(self, end: int) -> None:
        self.root.ranges.append((0, end))
        current = self.root
        for index, scope in enumerate(self.at):
            if scope is not current:
                left, entered = scopes_between(current, scope)
                for each in left:
                    each.ranges[-1] = each.ranges[-1][0], 2 * index
                for each in entered:
                    each.ranges.append((2 * index, end))
                current = scope
