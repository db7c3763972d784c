"""The code of a frame: its prologue, its epilogues, and an address in the place of each stack object.

`frame_layout` says where everything is. An offset that no instruction holds is made in the scratch register, x17.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.target import Frame
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject
from pyllc.mir.types import S64
from pyllc.support.errors import unsupported
from pyllc.targets.aarch64.codegen.frame_layout import FrameLayout
from pyllc.targets.aarch64.immediates import LOW_TWELVE_BITS, fits_offset, is_arithmetic
from pyllc.targets.aarch64.protection import AUTIASP, AUTIBSP, PACIASP, PACIBSP, uses_key_b
from pyllc.targets.aarch64.registers import FP, GPR, LR, SCRATCH, SP, STACK_ALIGNMENT, size_letter

TOO_FAR_TO_ADD: Final = 1 << 24  # Two additions of twelve bits each reach anything nearer.


def emit(b: Builder, name: str, defs: list[Reg], *args: Operand) -> None:
    b.emit(b.machine.isa[name], defs, list(args))


def _add_offset(b: Builder, dest: Reg, source: Reg, offset: int) -> None:
    """Emits `dest = source + offset`, in no instructions, one or two."""
    name = "SUBXri" if offset < 0 else "ADDXri"
    size = abs(offset)
    is_of_stack = dest is SP or source is SP
    if size >= TOO_FAR_TO_ADD:
        emit(b, "MOVXi", [SCRATCH], offset)
        if is_of_stack:
            emit(b, "ADDXsp", [dest], source, SCRATCH, 0)
        else:
            emit(b, "ADDXrr", [dest], source, SCRATCH)
    elif not is_arithmetic(size):
        emit(b, name, [dest], source, size & ~LOW_TWELVE_BITS)
        emit(b, name, [dest], dest, size & LOW_TWELVE_BITS)
    elif size:
        emit(b, name, [dest], source, size)
    elif dest is not source:
        emit(b, "MOVXsp" if is_of_stack else "MOVXr", [dest], source)


def finish_frame(fn: Function, frame: Frame) -> None:
    layout, b = FrameLayout(fn, frame), Builder(fn)
    frame.total = layout.push_size + layout.lower_size
    frame.slack = layout.align - STACK_ALIGNMENT
    frame.objects_offset = layout.objects_offset
    if layout.has_frame_pointer and FP.first_unit in frame.written:
        if layout.variable:
            raise unsupported("inline assembly that overwrites x29, in a frame of variable size or alignment,")
        fn.warn("inline assembly overwrites x29, which is the frame pointer")
    _replace_stack_objects(b, layout)

    b.flags = FRAME
    b.at_start(frame.entry)
    b.debug_loc = None
    _prologue(b, layout)
    last = frame.entry.last if b.before is None else b.before.prev
    if layout.realigned and last is not None:
        frame.aligned_base = layout.base, last
    for inst in frame.exits:
        b.at(inst)
        _epilogue(b, layout)


def _prologue(b: Builder, layout: FrameLayout) -> None:
    if layout.signs_return:
        emit(b, "HINT", [], PACIBSP if uses_key_b(b.fn) else PACIASP)
    if layout.shadows_return:
        emit(b, "SHADOWsave", [], LR)
    if not layout.pushes:
        _add_offset(b, SP, SP, -layout.push_size)
    for save in layout.saves:
        letter = size_letter(save.regs[0])
        is_pair = len(save.regs) == 2
        if save.offset == 0 and layout.pushes:
            emit(b, f"PUSHP{letter}" if is_pair else f"PUSH{letter}", [], *save.regs, layout.push_size)
        else:
            emit(b, f"STP{letter}i" if is_pair else f"STR{letter}i", [], *save.regs, SP, save.offset)
    if layout.has_frame_pointer:
        emit(b, "MOVXsp", [FP], SP)
    _lower_stack(b, layout)
    if layout.base is not FP and layout.base is not SP:
        emit(b, "MOVXsp", [layout.base], SP)


def _lower_stack(b: Builder, layout: FrameLayout) -> None:
    """Makes the room below the saved registers."""
    if not layout.realigned:
        _add_offset(b, SP, SP, -layout.lower_size)
        return
    _add_offset(b, SCRATCH, SP, -layout.lower_size)
    alignment_mask = -layout.align & S64.mask
    if layout.probed:
        emit(b, "ANDXri", [SCRATCH], SCRATCH, alignment_mask)
        emit(b, "PROBE", [], SCRATCH)
    else:
        emit(b, "ANDXri", [SP], SCRATCH, alignment_mask)


def _epilogue(b: Builder, layout: FrameLayout) -> None:
    if layout.variable:
        emit(b, "MOVXsp", [SP], FP)
    else:
        _add_offset(b, SP, SP, layout.lower_size)
    for save in reversed(layout.saves):
        letter = size_letter(save.regs[0])
        is_pair = len(save.regs) == 2
        if save.offset == 0 and layout.pushes:
            emit(b, f"POPP{letter}" if is_pair else f"POP{letter}", list(save.regs), layout.push_size)
        else:
            emit(b, f"LDP{letter}i" if is_pair else f"LDR{letter}i", list(save.regs), SP, save.offset)
    if not layout.pushes:
        _add_offset(b, SP, SP, layout.push_size)
    if layout.shadows_return:
        emit(b, "SHADOWload", [LR])
    if layout.signs_return:
        emit(b, "HINT", [], AUTIBSP if uses_key_b(b.fn) else AUTIASP)


def _replace_stack_objects(b: Builder, layout: FrameLayout) -> None:
    """It also refuses a function in which x17 is needed while inline assembly has an operand there."""
    scratch_is_taken = _while_scratch_is_live(b.fn)
    for inst in b.fn.instrs():
        took_scratch = False
        for index, arg in enumerate(inst.args):
            if isinstance(arg, StackObject):
                base, offset = layout.address_of(arg)
                took_scratch = _set_address(b, inst, index, base, offset + inst.imm(index + 1))
        if inst in scratch_is_taken and (took_scratch or SCRATCH.name in inst.op.writes):
            raise unsupported("an operand of inline assembly in x17, beside code that needs it as a scratch register,")


def _set_address(b: Builder, inst: Instr, index: int, base: Reg, offset: int) -> bool:
    """Puts a base and an offset in the operands from `index` on. Gives whether that took the scratch register."""
    b.at(inst)
    if "access" not in inst.op.tags:  # It is an ADDframe.
        _add_offset(b, inst.dest, base, offset)
        inst.erase()
        return abs(offset) >= TOO_FAR_TO_ADD
    size = int(inst.op.tags["access"])
    if fits_offset(offset, size):
        inst.args[index : index + 2] = [base, offset]
        return False
    low = offset & LOW_TWELVE_BITS
    if offset < 0 or not fits_offset(low, size):
        low = 0
    _add_offset(b, SCRATCH, base, offset - low)
    inst.args[index : index + 2] = [SCRATCH, low]
    return True


def _while_scratch_is_live(fn: Function) -> set[Instr]:
    """The instructions across which x17 holds an operand of inline assembly."""
    found: set[Instr] = set()
    if not fn.has_inline_asm:
        return found
    live = False
    for inst in reversed(fn.instrs()):
        live = live and not _has_scratch(inst.defs)
        if live:
            found.add(inst)
        elif _has_scratch(inst.regs()):
            live = True
            if inst.op.stores:  # Its address cannot be made in the register that it stores.
                found.add(inst)
    return found


def _has_scratch(regs: list[Reg]) -> bool:
    return any([reg.bank is GPR and reg.unit == SCRATCH.unit for reg in regs])
