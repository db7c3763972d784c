"""Turns short branches into selects: both arms then run, in the same groups. Needs legal machine IR; keeps it so.

if c: x = a + 1           x1 = a + 1
else: x = b * 2    =>     x2 = b * 2
                          x = G_SELECT c, x1, x2
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.analysis.dominators import reverse_post_order
from pyllc.mir.builder import Builder
from pyllc.mir.code import UNKNOWN_PROBABILITY, Block, Instr, Operand, Reg
from pyllc.mir.function import Function

LONGEST_ARM: Final = 40  # In instructions. A branch costs new clauses, and lanes that part run both arms anyway.
WIDEST_JOIN: Final = 64  # In predecessors. Each flattening rewrites the join's phis, which is quadratic in their width.


def flatten_branches(fn: Function) -> None:
    for block in reversed(reverse_post_order(fn)):
        while block.first is not None and (_flatten(fn, block) or _absorb(block)):
            pass
    fn.update_edges()


def _is_arm(block: Block) -> bool:
    """Whether a block is short, only computes, and has one way in and one way out."""
    if len(block.preds) != 1 or len(block.succs) != 1:
        return False
    inst = block.first
    for _ in range(LONGEST_ARM):
        if inst is None or not inst.op.pure:
            break
        inst = inst.next
    return inst is not None and inst.op is G.BR


def _empty_into(source: Block, block: Block, before: Instr | None) -> None:
    """Moves the code of `source`, which has one predecessor, into `block`."""
    for inst in source.instrs():
        if inst.op is G.PHI:
            inst.dest.replace_with(inst.reg(0))
            inst.erase()
        else:
            inst.move(block, before)


def _absorb(block: Block) -> bool:
    """Joins a block with its only successor, if it is that one's only predecessor. Gives whether it did."""
    jump = block.first_terminator()
    if jump is None or jump.op is not G.BR or len(jump.label(0).preds) != 1 or jump.label(0) is block:
        return False
    succ = jump.label(0)
    jump.erase()
    _empty_into(succ, block, None)
    block.succs, block.taken_probability = succ.succs, succ.taken_probability
    for after in succ.succs:
        after.rename_preds({succ: block})
        after.preds[after.preds.index(succ)] = block
    return True


def _incoming(phi: Instr, pred: Block) -> Reg:
    return phi.reg(phi.args.index(pred) - 1)


def _select_in_phi(b: Builder, phi: Instr, condition: Reg, if_true: Block, if_false: Block) -> None:
    """Replaces a phi's values for two predecessors by a select, which comes from the builder's block."""
    chosen = b.select(condition, _incoming(phi, if_true), _incoming(phi, if_false))
    others: list[Operand] = []
    for index in range(0, len(phi.args), 2):
        if phi.label(index + 1) not in (if_true, if_false):
            others += phi.args[index : index + 2]
    phi.set_args([*others, chosen, b.block])


def _way(block: Block, target: Block) -> tuple[Block, Block]:
    """The edge by which one side of a block's branch goes on: out of `target` if that is an arm, or else into it."""
    return (target, target.succs[0]) if _is_arm(target) else (block, target)


def _flatten(fn: Function, block: Block) -> bool:
    """Flattens the triangle or the diamond that a block heads. Gives whether there was one."""
    branch = block.first_terminator()
    if branch is None or branch.op is not G.BRCOND or branch.next is None or len(block.succs) != 2:
        return False
    jump = branch.next
    if_true, join = _way(block, branch.label(1))
    if_false, other_join = _way(block, jump.label(0))
    if join is not other_join or len(join.preds) > WIDEST_JOIN:
        return False
    for arm in (if_true, if_false):
        if arm is not block and arm.last is not None:
            arm.last.erase()
            _empty_into(arm, block, branch)
    b = Builder(fn)
    b.at(branch)
    for phi in join.phis():
        _select_in_phi(b, phi, branch.reg(0), if_true, if_false)
    branch.erase()
    jump.args[0] = join
    block.succs = [join]
    block.taken_probability = UNKNOWN_PROBABILITY
    join.preds = [pred for pred in join.preds if pred not in (if_true, if_false)] + [block]
    return True
