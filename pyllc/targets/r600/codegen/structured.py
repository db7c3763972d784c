"""Pieces of structured code, as the structurizer puts them together."""

from __future__ import annotations

from pyllc.mir.code import Block, Instr


class Goto:
    """An edge of the graph, at its place in the code. It becomes `next = <target>` if announced, or else nothing."""

    def __init__(self, target: Block) -> None:
        self.target = target
        self.announced = False


class Code:
    """Structured code. `pending` has the blocks that lanes which fall out of its end are going to, with the edges."""

    def __init__(self) -> None:
        self.items: list[Instr | Goto] = []
        self.pending: dict[Block, list[Goto]] = {}

    @property
    def ends_in_break(self) -> bool:
        last = self.items[-1]
        return isinstance(last, Instr) and last.op.name == "BREAK"

    def append(self, other: Code) -> None:
        self.items += other.items
        self.add_pending(other.pending)

    def add_pending(self, edges: dict[Block, list[Goto]]) -> None:
        for target, gotos in edges.items():
            self.pending.setdefault(target, []).extend(gotos)

    def announce(self) -> None:
        """Makes the pending edges set `next`, as a guard is going to read it. Their targets stay pending."""
        for gotos in self.pending.values():
            while gotos:
                gotos.pop().announced = True
