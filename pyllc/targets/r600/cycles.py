"""What the structurizer asks of a control-flow graph: its cycles, and the variables that live around them."""

from __future__ import annotations

from pyllc.mir.code import Block, Reg
from pyllc.mir.function import Function


def components(blocks: list[Block], heads: set[Block]) -> list[list[Block]]:
    """The strongly connected ones, without the edges to `heads`, in topological order (after Kosaraju)."""
    unseen, finished = set(blocks) - heads, []
    for head in [block for block in blocks if block in heads]:
        stack = [(head, list(head.succs))]
        while stack:
            block, succs = stack[-1]
            if not succs:
                finished.append(stack.pop()[0])
            elif (succ := succs.pop()) in unseen:
                unseen.remove(succ)
                stack.append((succ, list(succ.succs)))
    found, unplaced = [], set(blocks)
    for first in reversed(finished):
        if first in unplaced:
            unplaced.remove(first)
            found.append([first])
            for block in found[-1]:
                for pred in [] if block in heads else block.preds:
                    if pred in unplaced:
                        unplaced.remove(pred)
                        found[-1].append(pred)
    return found


def live_variables(fn: Function) -> dict[Block, list[Reg]]:
    """On entry to each block."""
    live: dict[Block, list[Reg]] = {block: [] for block in fn.blocks}
    reads: dict[Reg, dict[Block, None]] = {}
    written: dict[Block, set[Reg]] = {block: set() for block in fn.blocks}
    for inst in fn.instrs():
        for reg in inst.regs():
            if reg.unit < 0 and reg not in written[inst.block]:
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
