"""Branch folding. Needs blocks with no phis that end in explicit branches, and leaves them so.

It skips blocks that only jump, drops branches that decide nothing, and joins straight runs of blocks.
"""

from __future__ import annotations

from pyllc.codegen.layout.branches import conditional, final_jump
from pyllc.mir.code import Block
from pyllc.mir.function import Function


def fold_branches(fn: Function) -> None:
    forward = _forwarding_blocks(fn)
    for block in fn.blocks:
        if forward:
            block.retarget(forward)
        branch = conditional(block)
        if branch is not None and not branch.defs and branch.next is not None and branch.target is branch.next.target:
            fn.machine.remove_branch(branch)
    fn.update_edges()
    for block in fn.blocks:
        _absorb_successors(block)
    fn.update_edges()


def _is_plain(block: Block) -> bool:
    """Whether only branches lead to it: neither its address nor the unwinder."""
    return not block.address and block.clauses is None


def _forwarding_blocks(fn: Function) -> dict[Block, Block]:
    """For each block that only jumps, where its chain of jumps ends. Of a cycle of them, one stays."""
    forward: dict[Block, Block] = {}
    for block in reversed(fn.blocks[1:]):
        jump = final_jump(block)
        target = None if jump is None else jump.target
        if target is not None and jump is block.first and _is_plain(block):
            end = _chain_end(forward, target)
            if end is not block:
                forward[block] = end
    for block in forward:
        forward[block] = _chain_end(forward, block)
    return forward


def _chain_end(forward: dict[Block, Block], block: Block) -> Block:
    while block in forward:
        block = forward[block]
    return block


def _absorb_successors(block: Block) -> None:
    """Takes in the block that it jumps to, for as long as nothing else leads there."""
    while (jump := final_jump(block)) is not None and jump is block.first_terminator():
        succ = jump.target
        if succ is None or succ is block or len(succ.preds) != 1 or not _is_plain(succ):
            break
        jump.erase()
        block.add_notes(block.last, succ.notes)
        for inst in succ.instrs():
            inst.move(block, None)
        block.taken_probability = succ.taken_probability
        block.cold = block.cold or succ.cold
