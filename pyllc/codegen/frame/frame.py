"""Frames. Needs allocated machine IR; leaves a prologue, epilogues, and no stack object, COPY, SPILL or RELOAD."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.frame.moves import expand_moves
from pyllc.codegen.frame.shrink_wrap import frame_entry
from pyllc.codegen.target import Backend, Frame
from pyllc.ir.layout import align_up
from pyllc.mir.code import Note
from pyllc.mir.debug.bindings import Term
from pyllc.mir.debug.terms import Address, Held, plus
from pyllc.mir.function import Function
from pyllc.mir.operands import Clobbers, StackObject
from pyllc.support.errors import unsupported

SMALL_OBJECT: Final = 16  # Objects of up to this many bytes go lowest, where short offsets reach them.


def build_frame(fn: Function, backend: Backend) -> None:
    expand_moves(fn, backend)
    frame = Frame(fn.entry)
    calls: set[Clobbers] = set()
    uses = _survey(fn, frame, calls)
    for reg in backend.must_survive(fn):
        if any([call.kept[reg.first_unit] < reg.regclass.size for call in calls]):
            frame.written.add(reg.first_unit)
    frame.saved = [reg for reg in backend.callee_saved(fn) if reg.first_unit in frame.written]
    frame.entry = frame_entry(fn, backend, frame.saved)
    if frame.entry is not fn.entry:
        frame.exits = [inst for inst in frame.exits if frame.entry.dominates(inst.block)]
    frame.size = fn.frame.outgoing_size
    _place_objects(frame, uses)
    if not fn.source.attributes.has("naked"):
        backend.finish_frame(fn, frame)
    elif frame.size:
        raise unsupported("a naked function that needs a frame")
    fn.frame.size = frame.total + frame.slack
    fn.frame.depth, fn.frame.placed = frame.total - frame.objects_offset, list(uses)
    if fn.debug.has_values:
        _note_homes(fn, frame)
    limit = fn.source.attributes.get('"warn-stack-size"')
    if limit.isdigit() and frame.total > int(limit):
        fn.warn(f"the stack frame has {frame.total} bytes, which is over the limit of {limit}")


def _survey(fn: Function, frame: Frame, calls: set[Clobbers]) -> dict[StackObject, int]:
    """Notes the registers written, the calls and the returns. Gives how often each object of the frame is named."""
    uses: dict[StackObject, int] = {}
    if not fn.level and not fn.source.attributes.has("naked"):  # A debugger can then show and set any variable.
        uses = {slot: 0 for slot in fn.stack if slot.kind == "local"}
    for inst in fn.instrs():
        for reg in inst.defs:
            frame.written.update(reg.units)
        for arg in inst.args:
            if isinstance(arg, StackObject) and not arg.is_argument:
                uses[arg] = uses.get(arg, 0) + 1
            elif isinstance(arg, Clobbers):
                calls.add(arg)
        if inst.op.returns:
            frame.exits.append(inst)
        elif inst.op.call:
            frame.calls = True
    return uses


def _note_homes(fn: Function, frame: Frame) -> None:
    """Tells the debugger where the objects are: at a distance from the CFA, unless the frame is realigned."""
    bits = fn.word.bits
    cfa: Term = Address(bits, None)
    base, start = cfa, -fn.frame.depth
    if frame.aligned_base is not None:
        value, (register, setter) = fn.new_reg(fn.word), frame.aligned_base
        setter.block.add_notes(setter, [Note(register, value, fn.word.bytes)])
        base, start = Held(bits, value), frame.objects_offset
    for slot in fn.frame.placed:
        fn.debug.homes[slot] = plus(base, start + slot.offset)
    for slot in fn.stack:
        if slot.kind == "fixed":
            fn.debug.homes[slot] = plus(cfa, slot.offset)


def _place_objects(frame: Frame, uses: dict[StackObject, int]) -> None:
    """From the bottom up: small objects, then large ones, each by their uses for a byte; the protector's guard last."""

    def order(slot: StackObject) -> tuple[bool, bool, float, int]:
        return slot.kind == "guard", slot.size > SMALL_OBJECT, -uses[slot] / max(slot.size, 1), slot.number

    for slot in sorted(uses, key=order):
        slot.offset = align_up(frame.size, slot.align)
        frame.size = slot.offset + slot.size
        frame.align = max(frame.align, slot.align)
