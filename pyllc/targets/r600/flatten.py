"""Turns short branches into selects: both arms then run, in the same groups. Needs legal machine IR; keeps it so."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.analysis.dominators import reverse_post_order
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function

LONGEST_ARM: Final = 40
WIDEST_JOIN: Final = 64


def flatten_branches(fn: Function) -> None:
    for block in reversed(reverse_post_order(fn)):
        while block.first is not None and (_flatten(fn, block) or _absorb(block)):
            pass
    fn.update_edges()


def _is_arm(block: Block) -> bool:
    if len(block.preds) != 1 or len(block.succs) != 1:
        return False
    inst = block.first
    for _ in range(LONGEST_ARM):
        if inst is None or not inst.op.pure:
            break
        inst = inst.next
    return inst is not None and inst.op is G.BR


def _empty_into(source: Block, block: Block, before: Instr | None) -> None:
    """Of a block with one predecessor."""
    for inst in source.instrs():
        if inst.op is G.PHI:
            inst.dest.replace_with(inst.reg(0))
            inst.erase()
        else:
            inst.move(block, before)


def _absorb(block: Block) -> bool:
    """Joins it with its only successor, if it is that one's only predecessor."""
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


def _flatten(fn: Function, block: Block) -> bool:
    branch = block.first_terminator()
    if branch is None or branch.op is not G.BRCOND or branch.next is None or len(block.succs) != 2:
        return False
    jump = branch.next
    ways = [way if _is_arm(way) else block for way in (branch.label(1), jump.label(0))]  # The last block on each.
    joins = [
        target if way is block else way.succs[0]
        for way, target in zip(ways, (branch.label(1), jump.label(0)), strict=True)
    ]
    join = joins[0]
    if join is not joins[1] or len(join.preds) > WIDEST_JOIN:
        return False
    for arm in ways:
        if arm is not block and arm.last is not None:
            arm.last.erase()
            _empty_into(arm, block, branch)
    b = Builder(fn)
    b.at(branch)
    for phi in join.phis():
        chosen = b.select(branch.reg(0), _incoming(phi, ways[0]), _incoming(phi, ways[1]))
        others = [arg for n in range(0, len(phi.args), 2) if phi.args[n + 1] not in ways for arg in phi.args[n : n + 2]]
        phi.set_args([*others, chosen, block])
    branch.erase()
    jump.args[0], block.succs, block.taken_probability = join, [join], -1.0
    join.preds = [*[pred for pred in join.preds if pred not in ways], block]
    return True
