"""Regions: the runs of instructions within which a scheduler may reorder, as lists of nodes."""

from __future__ import annotations

from pyllc.codegen.timing import Timing
from pyllc.mir.code import Instr


class Node:
    """An instruction, with the one that must follow it at once if it has a `partner`."""

    def __init__(self, inst: Instr, timing: Timing, index: int) -> None:
        self.inst = inst
        self.partner: Instr | None = None
        self.timing = timing
        self.index = index  # In its region, before that is reordered.
        self.succs: list[Node] = []  # Those that must come later. One may be there twice.
        self.delays: list[int] = []  # For each of those, the least number of cycles between the two.
        self.waiting = 0  # The edges into it from nodes that have no place yet.
        self.earliest = 0  # The cycle that the other edges allow.
        self.height = 0  # The cycles from its issue to the end of the region, along the longest path.

    def instrs(self) -> list[Instr]:
        return [self.inst] if self.partner is None else [self.inst, self.partner]

    def precede(self, later: Node, delay: int) -> None:
        if later is not self:
            self.succs.append(later)
            self.delays.append(delay)
            later.waiting += 1


class Region:
    """`end` is the instruction after its last, which stays where it is; None at the end of the block."""

    def __init__(self, nodes: list[Node], end: Instr | None) -> None:
        self.nodes = nodes
        self.end = end

    def restart(self, order: list[Node]) -> None:
        """Takes a new order as the given one, with no edges yet."""
        self.nodes = order
        for index, node in enumerate(order):
            node.index, node.succs, node.delays, node.waiting = index, [], [], 0

    def reorder(self, order: list[Node]) -> None:
        """Puts the instructions in the order of their nodes."""
        block, following = order[0].inst.block, self.end
        for node in reversed(order):
            partner = node.partner
            if partner is not None:
                partner.move(block, following)
                following = partner
            if node.inst.next is not following:
                node.inst.move(block, following)
            following = node.inst
