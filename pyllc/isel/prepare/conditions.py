"""Splits a branch on `a and b` or `a or b` into two, where the target prefers that.

br (a and b), yes, no      =>      br a, middle, no
                                 middle: br b, yes, no
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import UNKNOWN_PROBABILITY, Block, Instr, Reg
from pyllc.mir.function import Function

WIDEST_JOIN: Final = 64  # Each split walks the phis of both successors, so a wide join would take quadratic time.


def split_conditions(fn: Function, target: Lowering) -> None:
    count = len(fn.blocks)
    for block in fn.blocks:  # It takes the new blocks too.
        while _split(fn, block, target):
            pass
    if len(fn.blocks) > count:
        fn.update_edges()


def _halves(condition: Reg) -> tuple[Reg, Reg, bool] | None:
    """The two conditions, and whether both must hold."""
    inst = condition.inst
    if inst is None or condition.uses > 1:
        return None
    if inst.op is G.AND or inst.op is G.OR:
        return inst.reg(0), inst.reg(1), inst.op is G.AND
    if inst.op is G.SELECT and inst.reg(2).constant and not inst.reg(2).value:
        return inst.reg(0), inst.reg(1), True
    if inst.op is G.SELECT and inst.reg(1).constant and inst.reg(1).value:
        return inst.reg(0), inst.reg(2), False
    return None


def _split(fn: Function, block: Block, target: Lowering) -> bool:
    """Gives whether it has split the block's branch. `shared` is the successor that both branches then lead to."""
    branch = block.first_terminator()
    if branch is None or branch.op is not G.BRCOND or branch.next is None:
        return False
    halves = _halves(branch.reg(0))
    jump = branch.next
    if halves is None or not target.splits_branch(halves[0], halves[1]):
        return False
    first, second, both = halves
    taken, otherwise = branch.label(1), jump.label(0)
    shared, last = (otherwise, taken) if both else (taken, otherwise)
    if len(shared.preds) > WIDEST_JOIN or len(last.preds) > WIDEST_JOIN or shared is last:
        return False
    middle, b = fn.new_block(), Builder(fn)
    middle.cold = block.cold
    _share_probability(block, middle, both)
    b.debug_loc = branch.debug_loc
    b.at_end(middle)
    b.branch(second, taken, otherwise)
    combined = branch.reg(0).inst
    branch.set_args([first, middle if both else taken])
    jump.args[0] = otherwise if both else middle
    if combined is not None:
        combined.erase()
    last.rename_preds({block: middle})
    for phi in shared.phis():
        _repeat_incoming(phi, block, middle)
    return True


def _share_probability(block: Block, middle: Block, both: bool) -> None:
    """Each of the two branches is taken to send half of the runs that end in their shared successor."""
    taken = block.taken_probability
    if taken == UNKNOWN_PROBABILITY:
        return
    if both:
        block.taken_probability, middle.taken_probability = (1 + taken) / 2, 2 * taken / (1 + taken)
    else:
        block.taken_probability, middle.taken_probability = taken / 2, taken / (2 - taken)


def _repeat_incoming(phi: Instr, pred: Block, other: Block) -> None:
    """Gives a phi the same value from `other` as from `pred`."""
    phi.add_arg(phi.args[phi.args.index(pred) - 1])
    phi.add_arg(other)
