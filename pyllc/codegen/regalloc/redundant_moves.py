"""Drops moves, reloads, spills and constants whose location holds the value already. Needs allocated machine IR.

It follows values forwards through registers and spill slots, and forgets them at the head of a loop. A reload of what
another register holds becomes a copy.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.analysis.dominators import reverse_post_order
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Clobbers, StackObject

MOST_KNOWN: Final = 48  # Locations carried into a successor. Each block copies them, so they must be few.
MOST_PREDS: Final = 4  # At a wider join, little is the same on every edge.


class Value:
    """A value, as a register of one class holds it. `maker` is the instruction, if it is a constant."""

    def __init__(self, reg: Reg, maker: Instr | None = None) -> None:
        self.cls = reg.regclass
        self.maker = maker
        self.home = reg  # A register that has held it.


Known = dict[int, Value]  # By unit of the machine; a spill slot is below zero.


def _location(operand: Operand) -> int:
    if isinstance(operand, StackObject):
        return -1 - operand.number
    assert isinstance(operand, Reg)
    return operand.first_unit


def _is_plain(reg: Reg) -> bool:
    """Whether it is one ordinary register: no tuple, no flags, and not the stack pointer."""
    cls = reg.regclass
    return cls.width == 1 and cls.size > 0 and cls.allocates(reg.unit)


def _on_entry(block: Block, ends: list[Known]) -> Known:
    """What all of a block's predecessors agree on. `ends` has what is known at the end of each earlier block."""
    preds = block.preds
    if (
        not 0 < len(preds) <= MOST_PREDS
        or block.clauses is not None
        or any([pred.index >= block.index for pred in preds])
    ):
        return {}
    known = dict(ends[preds[0].index])
    for pred in preds[1:]:
        other = ends[pred.index]
        known = {location: value for location, value in known.items() if other.get(location) is value}
    return known


def drop_redundant_moves(fn: Function) -> None:
    ends: list[Known] = []
    if fn.calls_returning_twice:  # The second return finds the slots changed.
        return
    for block in reverse_post_order(fn):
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
    """A copy, a spill or a reload."""
    reg = inst.dest if inst.defs else inst.reg(0)
    source = inst.args[0]
    dest = _location(reg if inst.defs else inst.args[1])
    if not _is_plain(reg) or (isinstance(source, Reg) and (source.cls is not reg.cls or not _is_plain(source))):
        known.pop(dest, None)
        _overwrite(inst, known)
        return
    value = known.get(_location(source))
    if value is None or value.cls is not reg.cls:
        value = known[_location(source)] = Value(reg)
    if known.get(dest) is value:
        inst.erase()
    elif inst.op is G.RELOAD and known.get(_location(value.home)) is value:
        inst.op, inst.args = G.COPY, [value.home]
    known[dest] = value
    if known.get(_location(value.home)) is not value:
        value.home = reg


def _constant(inst: Instr, known: Known) -> None:
    value = known.get(_location(inst.dest))
    maker = None if value is None else value.maker
    if maker is not None and maker.op is inst.op and maker.args == inst.args:
        inst.erase()
    else:
        known[_location(inst.dest)] = Value(inst.dest, inst)


def _overwrite(inst: Instr, known: Known) -> None:
    """Forgets what an instruction's results, or its call, overwrite."""
    if not known:
        return
    for reg in inst.defs:
        first = reg.first_unit
        for unit in range(first, first + reg.regclass.width):
            known.pop(unit, None)
    if inst.op.effects:
        for arg in inst.args:
            if isinstance(arg, Clobbers):
                for unit in [unit for unit, value in known.items() if unit >= 0 and arg.kept[unit] < value.cls.size]:
                    del known[unit]
    if len(known) > 2 * MOST_KNOWN:
        known.clear()
