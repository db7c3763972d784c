"""A function's control flow, read from its code: `Block.succs` may be stale between passes."""

from __future__ import annotations

from dataclasses import dataclass

from pyllc.mir.code import Block
from pyllc.mir.function import Function


@dataclass
class Graph:
    """Blocks go by name. `succs` has them in reverse post-order, and `exits` has those that may return."""

    succs: dict[str, list[str]]
    exits: set[str]

    def has_shape_of(self, other: Graph) -> bool:
        """Whether they are the same but for the order of blocks and of edges."""
        return self.exits == other.exits and self._edges() == other._edges()

    def _edges(self) -> dict[str, set[str]]:
        return {block: set(succs) for block, succs in self.succs.items()}


def graph_of(fn: Function) -> Graph:
    succs = successors(fn)
    named = {repr(block): [repr(succ) for succ in succs[block]] for block in reverse_post_order(fn, succs)}
    return Graph(named, {repr(block) for block in fn.blocks if any(inst.op.returns for inst in block.instrs())})


def successors(fn: Function) -> dict[Block, list[Block]]:
    found: dict[Block, list[Block]] = {}
    present = set(fn.blocks)
    for index, block in enumerate(fn.blocks):
        succs: list[Block] = []
        for inst in block.instrs():
            if inst.op.effects:  # The start of a hardware loop names a block, though it is no terminator.
                inst.add_targets(succs)
        if block.falls_through:
            succs += fn.blocks[index + 1 : index + 2]
        found[block] = [succ for succ in dict.fromkeys(succs) if succ in present]
    return found


def reverse_post_order(fn: Function, succs: dict[Block, list[Block]]) -> list[Block]:
    """Of all blocks. Those that the entry does not reach come last."""
    order: list[Block] = []
    seen = set()
    for root in fn.blocks:
        if root in seen:
            continue
        seen.add(root)
        finished = []
        stack = [(root, list(succs[root]))]
        while stack:
            block, unvisited = stack[-1]
            if not unvisited:
                finished.append(block)
                stack.pop()
                continue
            succ = unvisited.pop()
            if succ not in seen:
                seen.add(succ)
                stack.append((succ, list(succs[succ])))
        order += reversed(finished)
    return order
