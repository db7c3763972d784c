"""A block's way out, as the passes that move blocks see it."""

from __future__ import annotations

from pyllc.mir.code import UNKNOWN_PROBABILITY, Block, Instr
from pyllc.mir.function import Function


def final_jump(block: Block) -> Instr | None:
    last = block.last
    return last if last is not None and last.op.jump else None


def conditional(block: Block) -> Instr | None:
    """The conditional branch, if the block ends in one and a jump."""
    jump = final_jump(block)
    branch = None if jump is None else jump.prev
    return branch if branch is not None and branch.op.branch else None


def set_target(branch: Instr, target: Block) -> None:
    branch.args = [target if isinstance(arg, Block) else arg for arg in branch.args]


def swap_targets(fn: Function, block: Block) -> bool:
    """Makes the conditional branch go where the jump went, and the jump where the branch went, if it can."""
    branch, jump = conditional(block), block.last
    if branch is None or jump is None:
        return False
    taken, otherwise = branch.target, jump.target
    if taken is None or otherwise is None or not fn.machine.reverse(branch):
        return False
    set_target(branch, otherwise)
    set_target(jump, taken)
    block.succs = block.targets()
    if block.taken_probability != UNKNOWN_PROBABILITY:
        block.taken_probability = 1.0 - block.taken_probability
    return True
