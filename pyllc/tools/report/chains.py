"""Joins the inputs as a linker would, and finds the deepest chain of calls from each function."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum

from pyllc.support.footprints import Definition, Footprint, Unit


class Doubt(Enum):
    """Why the stack may grow beyond the figure."""

    RECURSION = "recursion"
    INDIRECT_CALL = "indirect_call"
    DYNAMIC_ALLOCA = "dynamic_alloca"
    UNKNOWN_CALLEE = "unknown_callee"
    WEAK_CALLEE = "weak_callee"
    ASSEMBLY = "assembly"


@dataclass(eq=False)
class Node:
    """A function. Once the graph is settled, `deepest` and `doubts` cover all that it calls."""

    unit: Unit
    definition: Definition
    footprint: Footprint
    calls: list[tuple[Node, int]] = field(default_factory=list)  # Each with the bytes of this frame that stay in use.
    callers: list[Node] = field(default_factory=list)
    deepest: int = 0
    deepest_callee: Node | None = None
    doubts: set[tuple[Doubt, str]] = field(default_factory=set)  # Each with the function that it is about.

    def chain(self) -> list[str]:
        names: list[str] = []
        node: Node | None = self
        while node is not None:
            names.append(node.definition.name)
            node = node.deepest_callee
        return names


@dataclass
class Escape:
    """A symbol outside the memory of the function that reaches it. `section` is None if no input defines it."""

    name: str
    section: str | None
    user: str  # The function whose code names it.


class CallGraph:
    def __init__(self, units: list[Unit]) -> None:
        self._exported: dict[str, tuple[Unit, Definition]] = {}
        self._nodes: dict[Definition, Node] = {}
        for unit in units:
            for definition in unit.definitions.values():
                self._add(unit, definition)
        self.nodes = list(self._nodes.values())
        for node in self.nodes:
            self._connect(node)
        self._find_depths()
        self._spread_doubts()

    def _add(self, unit: Unit, definition: Definition) -> None:
        if definition.footprint is not None:
            self._nodes[definition] = Node(unit, definition, definition.footprint)
        earlier = self._exported.get(definition.name)
        if not definition.internal and (earlier is None or (earlier[1].weak and not definition.weak)):
            self._exported[definition.name] = unit, definition

    def _resolve(self, unit: Unit, name: str) -> tuple[Definition | None, bool]:
        """What a name stands for in a unit, through any aliases, and whether the linker may yet replace that."""
        found = unit.definitions.get(name)
        if found is None or found.weak:
            unit, found = self._exported.get(name, (unit, found))
        replaceable = found is not None and found.replaceable
        while found is not None and found.aliasee:
            found = unit.definitions.get(found.aliasee)
        return found, replaceable

    def _connect(self, node: Node) -> None:
        own = node.footprint
        facts = {
            Doubt.INDIRECT_CALL: own.calls_indirectly,
            Doubt.DYNAMIC_ALLOCA: own.has_dynamic_alloca,
            Doubt.ASSEMBLY: own.has_assembly,
        }
        node.doubts = {(doubt, own.name) for doubt, holds in facts.items() if holds}
        kept = dict.fromkeys(own.tail_calls, 0) | dict.fromkeys(own.calls, own.frame)
        for name, size in kept.items():
            definition, replaceable = self._resolve(node.unit, name)
            if definition is None or definition not in self._nodes:
                node.doubts.add((Doubt.UNKNOWN_CALLEE, name))
                continue
            if replaceable:
                node.doubts.add((Doubt.WEAK_CALLEE, name))
            node.calls.append((self._nodes[definition], size))
            self._nodes[definition].callers.append(node)

    def _find_depths(self) -> None:
        """A depth-first search from the functions that nothing calls. A call that closes a cycle adds no depth."""
        seen: set[Node] = set()
        finished: set[Node] = set()
        for root in sorted(self.nodes, key=lambda node: bool(node.callers)):
            path = [] if root in seen else [(root, iter(root.calls))]
            seen.add(root)
            while path:
                node, calls = path[-1]
                callee = next((callee for callee, _ in calls if callee not in seen), None)
                if callee is None:
                    _settle(node, finished)
                    finished.add(node)
                    path.pop()
                else:
                    seen.add(callee)
                    path.append((callee, iter(callee.calls)))

    def _spread_doubts(self) -> None:
        work = [(node, doubt) for node in self.nodes for doubt in node.doubts]
        while work:
            node, doubt = work.pop()
            for caller in node.callers:
                if doubt not in caller.doubts:
                    caller.doubts.add(doubt)
                    work.append((caller, doubt))

    def escapes(self, start: Node) -> list[Escape]:
        """All that a function reaches outside its own memory, by itself or through the functions within it."""
        found: dict[Definition | str, Escape] = {}
        inside, seen = [start], {start}
        for node in inside:
            for name in node.footprint.references:
                definition, _ = self._resolve(node.unit, name)
                if definition is None:
                    found.setdefault(name, Escape(name, None, node.definition.name))
                elif definition.memory != start.definition.memory:
                    found.setdefault(definition, Escape(name, definition.section, node.definition.name))
                elif definition in self._nodes and self._nodes[definition] not in seen:
                    seen.add(self._nodes[definition])
                    inside.append(self._nodes[definition])
        return list(found.values())


def _settle(node: Node, finished: set[Node]) -> None:
    """For a function whose callees are all finished, but for those that are on the path to it."""
    node.deepest = node.footprint.frame + node.footprint.below_stack
    for callee, kept in node.calls:
        if callee not in finished:
            node.doubts.add((Doubt.RECURSION, callee.definition.name))
        elif kept + callee.deepest > node.deepest:
            node.deepest, node.deepest_callee = kept + callee.deepest, callee
