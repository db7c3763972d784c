"""A block's way out, as the passes that move blocks see it, and branch folding."""

from __future__ import annotations

from pyllc.mir.code import Block, Instr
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
    block.odds = 1.0 - block.odds if block.odds >= 0 else block.odds
    return True


def _movable(block: Block) -> bool:
    return not block.address and block.pad is None


def fold_branches(fn: Function) -> None:
    """Needs no phis. Skips blocks that only jump, drops branches that decide nothing, and joins straight runs."""
    forward: dict[Block, Block] = {}
    for block in reversed(fn.blocks[1:]):
        jump = final_jump(block)
        target = None if jump is None else jump.target
        if target is not None and jump is block.first and _movable(block):
            while target in forward:
                target = forward[target]
            if target is not block:
                forward[block] = target
    for block, target in forward.items():
        while target in forward:
            target = forward[target]
        forward[block] = target
    for block in fn.blocks:
        if forward:
            block.retarget(forward)
        branch = conditional(block)
        if branch is not None and not branch.defs and branch.next is not None and branch.target is branch.next.target:
            fn.machine.remove_branch(branch)
    fn.update_edges()
    for block in fn.blocks:
        while (jump := final_jump(block)) is not None and jump is block.exit():
            succ = jump.target
            if succ is None or succ is block or len(succ.preds) != 1 or not _movable(succ):
                break
            jump.erase()
            for inst in succ.instrs():
                inst.move(block, None)
            block.odds, block.cold = succ.odds, block.cold or succ.cold
    fn.update_edges()
