"""The control flow of a function that is laid out. Its blocks may have branches in the middle, from expansions."""

from __future__ import annotations

from pyllc.mir.analysis.dominators import order_blocks
from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function
from pyllc.mir.lists import distinct


def _may_branch(inst: Instr) -> bool:
    return inst.op.terminator or inst.op.call


def branch_targets(inst: Instr) -> list[Block]:
    found: list[Block] = []
    if _may_branch(inst):
        inst.add_targets(found)
    return found


def _runs_off_its_end(block: Block) -> bool:
    last = block.last
    if last is None:
        return block.falls_through
    return last.op.branch or (block.falls_through and not last.op.barrier)


class Edges:
    """It brings the `preds` and `succs` of the blocks up to date. `order` is their reverse post-order."""

    def __init__(self, fn: Function, hidden: dict[Block, Block]) -> None:
        self.from_end: dict[Block, list[Block]] = {block: [] for block in fn.blocks}  # Successors with no branch.
        for block, following in zip(fn.blocks, fn.blocks[1:], strict=False):
            if _runs_off_its_end(block):
                self.from_end[block].append(following)
        for block, succ in hidden.items():
            self.from_end[block].append(succ)
        for block in fn.blocks:
            block.preds = []
        for block in fn.blocks:
            named = [target for inst in block.instrs() if _may_branch(inst) for target in branch_targets(inst)]
            block.succs = distinct(named + self.from_end[block])
            for succ in block.succs:
                succ.preds.append(block)
        self.order = order_blocks(fn.blocks)
