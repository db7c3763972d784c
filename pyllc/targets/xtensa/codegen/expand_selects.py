"""xtensa-expand-selects. Needs selected SSA form, and leaves no SELECT_CC.

A select becomes a conditional move, or a branch round a block that computes one of its values. Neighbouring selects on
one condition share the branch.

    %y = ADDI %x, 1                                   BLT %a, %b, tail
    %r = SELECT_CC %x, %y, BLT, %a, %b    becomes     side:  %y = ADDI %x, 1
                                                      tail:  %r = PHI %x, head, %y, side
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.ssa.movable import is_movable, touches_flags
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Opcode

MOVES: Final = {"BEQZ": "MOVEQZ", "BNEZ": "MOVNEZ", "BLTZ": "MOVLTZ", "BGEZ": "MOVGEZ"}
MOST_MOVES: Final = 2  # For more selects on one condition, a branch is cheaper.
FARTHEST: Final = 8  # Instructions to search for a select on the same condition.
LONGEST_ARM: Final = 3  # Instructions that move under the branch, for each value.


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
    """The instructions that serve only to compute one of a select's values, last first."""
    found: list[Instr] = []
    wanted = [value]
    for reg in wanted:
        inst = reg.inst
        if inst is None or reg.uses != 1 or inst.block is not select.block or len(found) == LONGEST_ARM:
            continue
        if is_movable(inst) and not inst.op.generic and not touches_flags(inst) and not _is_select(inst):
            found.append(inst)
            wanted += inst.regs()
    return found


def _expand(b: Builder, group: list[Instr]) -> list[Block]:
    """Expands the selects of one condition, and gives the new blocks.

    Of operands 0 and 1, one is the value from the start, and the `guarded` one replaces it on the condition. That is
    best the one with more code to skip, or else the one that lives on, as the other's register is then free to reuse.
    """
    isa, first = b.machine.isa, group[0]
    arms = [[inst for select in group for inst in _arm(select.reg(side), select)] for side in (0, 1)]
    last_uses = [len([select for select in group if select.reg(side).uses == 1]) for side in (0, 1)]
    if len(arms[0]) != len(arms[1]):
        guarded = 0 if len(arms[0]) > len(arms[1]) else 1
    else:
        guarded = 0 if last_uses[1] > last_uses[0] else 1
    test, opposite = first.word(2), isa[first.word(2)].tags["reverse"]
    if test not in MOVES or arms[guarded] or len(group) > MOST_MOVES:
        return _branch_round(b, group, isa[test if guarded else opposite], guarded, arms[guarded])
    for select in group:
        select.op = isa[MOVES[opposite if guarded else test]]
        select.set_args([select.args[1 - guarded], select.args[guarded], select.args[3]])
    return []


def _branch_round(b: Builder, group: list[Instr], skip: Opcode, guarded: int, arm: list[Instr]) -> list[Block]:
    fn, first = b.fn, group[0]
    head, side = first.block, fn.new_block()
    tail = fn.split_block(head, first)
    side.cold = head.cold
    b.debug_loc, b.origin = first.debug_loc, first.origin
    b.at_end(head)
    compared = first.args[3:][: len(skip.uses) - 1]
    b.emit(skip, [], [*compared, tail])
    head.insert(fn.machine.jump(head, side))
    head.taken_probability = 0.5
    for inst in reversed(arm):
        inst.move(side, None)
    side.insert(fn.machine.jump(side, tail))
    for select in group:
        select.op = G.PHI
        select.set_args([select.args[1 - guarded], head, select.args[guarded], side])
    return [side, tail]
