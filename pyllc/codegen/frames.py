"""Frames. Needs allocated machine IR; leaves a prologue, epilogues, and no stack object, COPY, SPILL or RELOAD."""

from __future__ import annotations

from pyllc.codegen.shrinkwrap import frame_entry
from pyllc.codegen.target import Backend, Frame
from pyllc.errors import unsupported
from pyllc.ir.layout import align_up
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg, StackObject
from pyllc.mir.function import FRAMED, Function
from pyllc.mir.machine import Registers


def build_frame(fn: Function, backend: Backend) -> None:
    _expand_moves(fn, backend)
    frame = Frame(fn.entry)
    written = frame.written
    used: dict[StackObject, float] = {}
    for inst in fn.instrs():
        for reg in inst.defs:
            written.update(
                range(reg.regclass.bank.first + reg.unit, reg.regclass.bank.first + reg.unit + reg.regclass.width)
            )
        for arg in inst.args:
            if isinstance(arg, StackObject) and arg.kind in ("local", "spill", "guard"):
                used[arg] = used.get(arg, 0.0) + 1.0
        if inst.op.returns:
            frame.exits.append(inst)
        elif inst.op.call:
            frame.calls = True
    frame.saved = [reg for reg in backend.callee_saved(fn) if reg.regclass.bank.first + reg.unit in written]
    frame.entry = frame_entry(fn, backend, frame.saved)
    if frame.entry is not fn.entry:
        frame.exits = [inst for inst in frame.exits if frame.entry.dominates(inst.block)]
    frame.size = fn.fact("outgoing")
    for slot in sorted(
        used, key=lambda slot: (slot.kind == "guard", slot.size > 16, -used[slot] / slot.size, slot.number)
    ):
        slot.offset = align_up(frame.size, slot.align)
        frame.size, frame.align = slot.offset + slot.size, max(frame.align, slot.align)
    if not fn.source.attributes.has("naked"):
        backend.finish_frame(fn, frame)
    elif frame.size:
        raise unsupported("a naked function that needs a frame")
    limit = fn.source.attributes.get('"warn-stack-size"')
    if limit.isdigit() and frame.total > int(limit):
        fn.warn(f"the stack frame has {frame.total} bytes, which is over the limit of {limit}")
    fn.stage = FRAMED


def _units(reg: Reg, registers: Registers) -> list[Reg]:
    """A tuple's members."""
    cls = reg.regclass
    if cls.width == 1:
        return [reg]
    size = cls.size // cls.width
    part = next(
        each for each in registers.classes.values() if each.bank is cls.bank and each.size == size and each.width == 1
    )
    return [registers.physical(part, reg.unit + n) for n in range(cls.width)]


def _expand_moves(fn: Function, backend: Backend) -> None:
    b, registers = Builder(fn), fn.machine.registers
    for inst in fn.instrs():
        op = inst.op
        if not op.generic or op is G.DIRECTIVE:
            continue
        b.at(inst)
        if op is G.SPILL or op is G.RELOAD:
            slot = inst.args[-1]
            assert isinstance(slot, StackObject)
            for n, reg in enumerate(_units(inst.dest if inst.defs else inst.reg(0), registers)):
                (backend.spill if op is G.SPILL else backend.reload)(b, reg, slot, n * reg.regclass.size)
        elif op is not G.IMPLICIT_DEF:
            _move_together(b, backend, inst)
        inst.erase()


def _move_together(b: Builder, backend: Backend, inst: Instr) -> None:
    """A cycle is broken through the stack."""
    dests = [unit for reg in inst.defs for unit in _units(reg, b.machine.registers)]
    sources = [unit for reg in inst.regs() for unit in _units(reg, b.machine.registers)]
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
