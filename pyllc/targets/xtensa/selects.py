"""Expands SELECT_CC. Needs selected SSA form.

A select becomes a conditional move, or a branch round a block that computes one of its values. Neighbouring selects on
one condition share the branch.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.ssa.movable import is_movable, touches_flags
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function

MOVES: Final = {"BEQZ": "MOVEQZ", "BNEZ": "MOVNEZ", "BLTZ": "MOVLTZ", "BGEZ": "MOVGEZ"}
FARTHEST: Final = 8
LONGEST_ARM: Final = 3


def _is_select(inst: Instr) -> bool:
    return inst.op.name.startswith("SELECT_CC")


def expand_selects(fn: Function) -> None:
    b, order, count = Builder(fn), [], len(fn.blocks)
    for block in list(fn.blocks):
        added: list[Block] = []
        groups: list[list[Instr]] = []
        for inst in block.instrs():
            if _is_select(inst) and not (groups and inst in groups[-1]):
                groups.append(_gather(inst))
        for group in reversed(groups):  # From the end, so that a split moves only the code up to the next.
            added += _expand(b, group)[::-1]
        order += [block, *added[::-1]]
    if len(order) > count:
        fn.blocks = order
        fn.update_edges()


def _gather(first: Instr) -> list[Instr]:
    """Brings the selects with the same condition together. What stands between them moves ahead of them all."""
    group, inst = [first], first.next
    between: list[Instr] = []
    while inst is not None and len(between) + len(group) < FARTHEST and inst.op.pure:
        if any([inst.reads(each.dest) for each in group]):
            break
        if inst.op is first.op and inst.args[2:] == first.args[2:]:
            for each in between:
                each.move(first.block, first)
            between = []
            group.append(inst)
        elif _is_select(inst):
            break
        else:
            between.append(inst)
        inst = inst.next
    return group


def _arm(value: Reg, select: Instr) -> list[Instr]:
    """The instructions that serve only to compute one of its values, last first."""
    found: list[Instr] = []
    wanted = [value]
    for reg in wanted:
        inst = reg.inst
        if inst is not None and reg.uses == 1 and inst.block is select.block and len(found) < LONGEST_ARM:
            if is_movable(inst) and not inst.op.generic and not touches_flags(inst) and not _is_select(inst):
                found.append(inst)
                wanted += inst.regs()
    return found


def _expand(b: Builder, group: list[Instr]) -> list[Block]:
    """Gives the new blocks."""
    fn, isa, first = b.fn, b.machine.isa, group[0]
    arms = [[inst for each in group for inst in _arm(each.reg(side), each)] for side in (0, 1)]
    dying = [sum([each.reg(side).uses == 1 for each in group]) for side in (0, 1)]
    # The value on the branch's own path stays where it is, so the other should be the one that is new or lives on.
    guarded = 0 if (len(arms[0]), dying[1]) > (len(arms[1]), dying[0]) else 1
    test, opposite = first.word(2), isa[first.word(2)].tags["reverse"]
    if test in MOVES and not arms[guarded] and len(group) <= 2:
        for each in group:
            each.op = isa[MOVES[opposite if guarded else test]]
            each.set_args([each.args[1 - guarded], each.args[guarded], each.args[3]])
        return []
    head, side, op = first.block, fn.new_block(), isa[test if guarded else opposite]
    tail = fn.split_block(head, first)
    side.cold, b.debug_loc, b.origin = head.cold, first.debug_loc, first.origin
    b.at_end(head)
    b.emit(op, [], [*first.args[3 : 2 + len(op.uses)], tail])
    head.insert(fn.machine.jump(head, side))
    head.taken_probability = 0.5
    for inst in reversed(arms[guarded]):
        inst.move(side, None)
    side.insert(fn.machine.jump(side, tail))
    for each in group:
        each.op = G.PHI
        each.set_args([each.args[1 - guarded], head, each.args[guarded], side])
    return [side, tail]
