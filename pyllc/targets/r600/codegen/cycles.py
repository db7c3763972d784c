"""What the structurizer asks of a control-flow graph: its cycles, and the variables that live around them."""

from __future__ import annotations

from pyllc.mir.code import Block, Reg
from pyllc.mir.function import Function


def _post_order(blocks: list[Block], heads: set[Block]) -> list[Block]:
    """The blocks in the order in which a depth-first search from the heads finishes them."""
    unseen = set(blocks) - heads
    finished = []
    for head in blocks:
        if head not in heads:
            continue
        stack = [(head, list(head.succs))]
        while stack:
            block, succs = stack[-1]
            if not succs:
                stack.pop()
                finished.append(block)
            elif (succ := succs.pop()) in unseen:
                unseen.remove(succ)
                stack.append((succ, list(succ.succs)))
    return finished


def components(blocks: list[Block], heads: set[Block]) -> list[list[Block]]:
    """The strongly connected components, without the edges to `heads`, in topological order (after Kosaraju)."""
    found = []
    unplaced = set(blocks)
    for first in reversed(_post_order(blocks, heads)):
        if first not in unplaced:
            continue
        unplaced.remove(first)
        component = [first]
        for block in component:
            if block in heads:
                continue
            for pred in block.preds:
                if pred in unplaced:
                    unplaced.remove(pred)
                    component.append(pred)
        found.append(component)
    return found


def live_variables(fn: Function) -> dict[Block, list[Reg]]:
    """The variables that are live on entry to each block."""
    live: dict[Block, list[Reg]] = {block: [] for block in fn.blocks}
    reads: dict[Reg, dict[Block, None]] = {}  # The blocks that read each before they write it.
    written: dict[Block, set[Reg]] = {block: set() for block in fn.blocks}
    for inst in fn.instrs():
        for reg in inst.regs():
            if not reg.physical and reg not in written[inst.block]:
                reads.setdefault(reg, {})[inst.block] = None
        written[inst.block].update(inst.defs)
    for reg, reached in reads.items():
        work = list(reached)
        for block in work:
            live[block].append(reg)
            for pred in block.preds:
                if pred not in reached and reg not in written[pred]:
                    reached[pred] = None
                    work.append(pred)
    return live
