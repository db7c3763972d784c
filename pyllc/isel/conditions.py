"""Prepares conditional branches. Needs generic machine IR before the legalizer.

A branch on `a and b` or `a or b` becomes two where the target prefers that, and branches without a profile get odds.
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.induction import reduce_strength
from pyllc.isel.phis import share_pointer_phis
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.cfg import Analysis
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function

UNLIKELY: Final = 0.375  # That a value equals a given one, or is negative.
WIDEST_JOIN: Final = 64


def prepare_control_flow(fn: Function, target: Lowering) -> None:
    if len(fn.blocks) == 1:
        return
    share_pointer_phis(fn)
    count = len(fn.blocks)
    for block in fn.blocks:  # It takes the new blocks too.
        while _split(fn, block, target):
            pass
    if len(fn.blocks) > count:
        fn.update_edges()
    analysis = Analysis(fn)
    for block in reversed(analysis.order):
        if block.succs and all([succ.cold for succ in block.succs]):
            block.cold = True
        elif block.odds < 0 and len(block.succs) == 2:
            _guess(block)
    if target.largest_offset:
        reduce_strength(fn, target, analysis.loops)


def _guess(block: Block) -> None:
    branch, loop = block.exit(), block.loop
    test = None if branch is None or branch.op is not G.BRCOND else branch.reg(0).made_by(G.ICMP)
    if test is None or any([succ.cold or (loop is not None and not loop.contains(succ)) for succ in block.succs]):
        return
    predicate, other = test.word(0), test.reg(2)
    if other.ty.space >= 0 or (
        other.constant and other.value in (0, 1, other.ty.mask) and not test.reg(1).made_by(G.AND)
    ):
        if predicate in ("eq", "slt", "ne", "sgt"):
            block.odds = UNLIKELY if predicate in ("eq", "slt") else 1 - UNLIKELY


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
    branch = block.exit()
    if branch is None or branch.op is not G.BRCOND or branch.next is None:
        return False
    halves, jump = _halves(branch.reg(0)), branch.next
    if halves is None or not target.splits_branch(halves[0], halves[1]):
        return False
    first, second, both = halves
    taken, otherwise = branch.label(1), jump.label(0)
    shared, last = (otherwise, taken) if both else (taken, otherwise)
    if len(shared.preds) > WIDEST_JOIN or len(last.preds) > WIDEST_JOIN or shared is last:
        return False
    middle, b = fn.new_block(), Builder(fn)
    middle.cold, middle.odds = block.cold, block.odds
    b.place = branch.place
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


def _repeat_incoming(phi: Instr, pred: Block, other: Block) -> None:
    phi.add_arg(phi.args[phi.args.index(pred) - 1])
    phi.add_arg(other)
