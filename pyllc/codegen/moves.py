"""Drops moves, reloads, spills and constants whose place holds the value already. Needs allocated machine IR.

It follows values forwards through registers and spill slots, and forgets them at the head of a loop.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.cfg import reverse_post_order
from pyllc.mir.code import Block, Clobbers, Instr, Reg, StackObject
from pyllc.mir.function import Function

MOST_KNOWN: Final = 48
MOST_PREDS: Final = 4


class Value:
    """As a register of one class holds it. `maker` is the instruction, if it is a constant."""

    def __init__(self, reg: Reg, maker: Instr | None = None) -> None:
        self.cls = reg.regclass
        self.maker = maker


Known = dict[int, Value]  # By unit of the machine; a spill slot is below zero.


def _place(operand: object) -> int:
    if isinstance(operand, StackObject):
        return -1 - operand.number
    assert isinstance(operand, Reg)
    return operand.regclass.bank.first + operand.unit


def _is_plain(reg: Reg) -> bool:
    cls = reg.regclass
    return cls.width == 1 and cls.size > 0 and cls.mask >> reg.unit & 1 == 1


def _on_entry(block: Block, ends: list[Known]) -> Known:
    preds = block.preds
    if not 0 < len(preds) <= MOST_PREDS or block.pad is not None or any([pred.index >= block.index for pred in preds]):
        return {}
    known = dict(ends[preds[0].index])
    for pred in preds[1:]:
        other = ends[pred.index]
        known = {place: value for place, value in known.items() if other.get(place) is value}
    return known


def drop_redundant_moves(fn: Function) -> None:
    ends: list[Known] = []
    for block in [] if fn.fact("returns_twice") else reverse_post_order(fn):
        known, inst = _on_entry(block, ends), block.first
        while inst is not None:
            op = inst.op
            if op is G.COPY or op is G.RELOAD or op is G.SPILL:
                _move(inst, known)
            elif op.remat and inst.args and _is_plain(inst.dest):
                _constant(inst, known)
            else:
                _overwrite(inst, known)
            inst = inst.next
        ends.append(known if len(known) <= MOST_KNOWN else {})


def _move(inst: Instr, known: Known) -> None:
    reg = inst.dest if inst.defs else inst.reg(0)
    source, dest = inst.args[0], _place(reg if inst.defs else inst.args[1])
    if not _is_plain(reg) or (isinstance(source, Reg) and (source.cls is not reg.cls or not _is_plain(source))):
        known.pop(dest, None)
        _overwrite(inst, known)
        return
    value = known.get(_place(source))
    if value is None or value.cls is not reg.cls:
        value = known[_place(source)] = Value(reg)
    if known.get(dest) is value:
        inst.erase()
    known[dest] = value


def _constant(inst: Instr, known: Known) -> None:
    value = known.get(_place(inst.dest))
    maker = None if value is None else value.maker
    if maker is not None and maker.op is inst.op and maker.args == inst.args:
        inst.erase()
    else:
        known[_place(inst.dest)] = Value(inst.dest, inst)


def _overwrite(inst: Instr, known: Known) -> None:
    if not known:
        return
    for reg in inst.defs:
        for unit in range(_place(reg), _place(reg) + reg.regclass.width):
            known.pop(unit, None)
    for arg in inst.args if inst.op.effects else []:
        if isinstance(arg, Clobbers):
            for place in [place for place, value in known.items() if place >= 0 and arg.kept[place] < value.cls.size]:
                del known[place]
    if len(known) > 2 * MOST_KNOWN:
        known.clear()
