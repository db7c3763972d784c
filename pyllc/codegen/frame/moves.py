"""Expands COPY, SPILL, RELOAD and the operations on tuples of registers into the target's instructions."""

from __future__ import annotations

from pyllc.codegen.target import Backend
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Note, Reg
from pyllc.mir.function import Function
from pyllc.mir.machine import Registers
from pyllc.mir.memory import Memory
from pyllc.mir.operands import StackObject


def _members(reg: Reg, registers: Registers) -> list[Reg]:
    """A tuple's members; any other register is its own."""
    cls = reg.regclass
    if cls.width == 1:
        return [reg]
    singles = [each for each in registers.classes.values() if each.bank is cls.bank and each.width == 1]
    member = next(each for each in singles if each.size == cls.size // cls.width)
    return [registers.physical(member, reg.unit + n) for n in range(cls.width)]


def expand_moves(fn: Function, backend: Backend) -> None:
    b, registers = Builder(fn), fn.machine.registers
    for inst in fn.instrs():
        op = inst.op
        if not op.generic or op is G.DIRECTIVE:
            continue
        b.at(inst)
        if op is G.SPILL or op is G.RELOAD:
            slot = inst.args[-1]
            assert isinstance(slot, StackObject)
            transfer = backend.spill if op is G.SPILL else backend.reload
            for n, reg in enumerate(_members(inst.dest if inst.defs else inst.reg(0), registers)):
                transfer(b, reg, slot, n * reg.regclass.size)
                _describe_access(inst.prev, slot, reg.regclass.size)
        elif op is not G.IMPLICIT_DEF:
            _move_together(b, backend, inst)
        if fn.debug.has_values:
            inst.notes = _transfer_notes(inst) + inst.notes
        inst.erase()


def _describe_access(access: Instr | None, slot: StackObject, size: int) -> None:
    """Lets the scheduler move a spill or a reload past the program's own accesses."""
    assert access is not None
    access.mem = Memory(size, min(size, slot.align))
    access.mem.variable = slot


def _transfer_notes(inst: Instr) -> list[Note]:
    """Lets the debugger follow a value through the target's instructions for a copy, a spill or a reload."""
    if inst.op is not G.COPY and inst.op is not G.SPILL and inst.op is not G.RELOAD:
        return []
    dest, source = inst.dest if inst.defs else inst.args[1], inst.args[0]
    assert isinstance(dest, (Reg, StackObject)) and isinstance(source, (Reg, StackObject))
    classes = [reg.regclass for reg in inst.defs + inst.regs()]
    if any([cls.width > 1 for cls in classes]):
        return [Note(dest, None, 0)]
    return [Note(dest, source, min([cls.size for cls in classes]))]


def _move_together(b: Builder, backend: Backend, inst: Instr) -> None:
    """A parallel copy. Each move waits until nothing reads its destination; a cycle is broken through the stack."""
    dests = [unit for reg in inst.defs for unit in _members(reg, b.machine.registers)]
    sources = [unit for reg in inst.regs() for unit in _members(reg, b.machine.registers)]
    moves = [(d, s) for d, s in zip(dests, sources, strict=True) if d.unit != s.unit or d.bank is not s.bank]
    parked = []
    while moves:
        ready = [move for move in moves if len(moves) == 1 or all([move[0].unit != source.unit for _, source in moves])]
        dest, source = (ready or moves)[0]
        moves.remove((dest, source))
        if ready:
            backend.copy(b, dest, source)
        else:
            parked.append((dest, b.fn.new_stack_object("spill", dest.regclass.size, dest.regclass.size)))
            backend.spill(b, b.machine.registers.physical(dest.regclass, source.unit), parked[-1][1], 0)
    for dest, slot in parked:
        backend.reload(b, dest, slot, 0)
