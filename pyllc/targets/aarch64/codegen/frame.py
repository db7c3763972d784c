"""Copies, spills, prologues and epilogues.

From the top, a frame has the saved registers, with x29 and x30 lowest, then the objects and the outgoing arguments.
A small frame with no outgoing arguments has its objects above the saved registers, so that one store makes it all.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.target import Backend, Frame
from pyllc.ir.layout import align_up
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject
from pyllc.support.errors import unsupported
from pyllc.targets.aarch64.function_info import function_info
from pyllc.targets.aarch64.immediates import fits_offset, is_arithmetic
from pyllc.targets.aarch64.protection import (
    AUTHENTICATE,
    LARGEST_UNPROBED,
    SIGN,
    probes_stack,
    signs_return,
    uses_key_b,
)
from pyllc.targets.aarch64.registers import CALLEE_SAVED, FP, FPR, GPR, LR, REGISTERS, SCRATCH, SP, D, Q, S, W, X

BASE: Final = REGISTERS["x19"]  # Kept from the allocator, to point at the objects where sp moves.
LARGEST_PUSH: Final = 240
TOO_FAR_TO_ADD: Final = 1 << 24  # Two additions of twelve bits each reach anything nearer.


def emit(b: Builder, name: str, defs: list[Reg], *args: Operand) -> Instr:
    return b.emit(b.machine.isa[name], defs, list(args))


def add_offset(b: Builder, dest: Reg, source: Reg, offset: int) -> None:
    name, size = "SUBXri" if offset < 0 else "ADDXri", abs(offset)
    if size >= TOO_FAR_TO_ADD:
        emit(b, "MOVXi", [SCRATCH], offset)
        emit(b, "ADDXrr", [dest], source, SCRATCH)
    elif not is_arithmetic(size):
        emit(b, name, [dest], source, size & ~0xFFF)
        emit(b, name, [dest], dest, size & 0xFFF)
    elif size:
        emit(b, name, [dest], source, size)
    elif dest is not source:
        emit(b, "MOVXr", [dest], source)


class AArch64Backend(Backend):
    def __init__(self) -> None:
        super().__init__()
        self.save_cost = 1.0
        self.spare_registers = 16

    def reserved(self, fn: Function) -> list[Reg]:
        asked = [REGISTERS[name[8:]] for name in fn.machine.features if name.startswith("reserve-x")]
        return asked + [BASE] * fn.frame.dynamic

    def callee_saved(self, fn: Function) -> list[Reg]:
        return [reg for reg in CALLEE_SAVED if not fn.machine.has(f"reserve-{reg.name}")]

    def copy(self, b: Builder, dest: Reg, source: Reg) -> None:
        size = min(dest.regclass.size, source.regclass.size)
        to, start = [({4: W, 8: X} if reg.bank is GPR else {4: S, 8: D, 16: Q})[size] for reg in (dest, source)]
        if to is start:
            name = "MOVQ" if to is Q else f"FMOV{to.name.upper()}" if to.bank is FPR else f"MOV{to.name.upper()}r"
        else:
            name = f"FMOV{to.name}{start.name}".upper()
        emit(b, name, [REGISTERS.physical(to, dest.unit)], REGISTERS.physical(start, source.unit))

    def spill(self, b: Builder, reg: Reg, slot: StackObject, offset: int) -> None:
        emit(b, f"STR{reg.name[0].upper()}i", [], reg, slot, offset)

    def reload(self, b: Builder, reg: Reg, slot: StackObject, offset: int) -> None:
        emit(b, f"LDR{reg.name[0].upper()}i", [reg], slot, offset)

    def can_shrink_wrap(self, fn: Function) -> bool:
        return not signs_return(fn, True) and not fn.source.attributes.has("shadowcallstack")

    def finish_frame(self, fn: Function, frame: Frame) -> None:
        FrameCode(fn, frame).insert()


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


class FrameCode:
    def __init__(self, fn: Function, frame: Frame) -> None:
        self.fn = fn
        self.frame = frame
        self.b = Builder(fn)
        self.without_scratch = _while_scratch_is_live(fn)
        self.dynamic = fn.frame.dynamic
        self.probed = probes_stack(fn) and frame.size + frame.align > LARGEST_UNPROBED
        self.realigned = frame.align > 16 or self.probed  # Then only x29 says where the frame began.
        wanted = fn.source.attributes.get('"frame-pointer"')
        asked = wanted == "all" or (wanted.startswith("non-leaf") and frame.calls)
        self.has_fp = asked or self.dynamic or self.realigned or function_info(fn).needs_frame_pointer
        clobbered = [reg for reg in (FP, LR) if reg.unit in frame.written or (reg is LR and frame.calls)]
        general = [FP, LR] if self.has_fp else clobbered
        self.key = 2 * uses_key_b(fn) if signs_return(fn, LR in general) else -1
        self.shadowed = LR in general and fn.source.attributes.has("shadowcallstack")
        self.base = self._choose_base()
        if self.base is not SP and self.base is not FP:
            general.append(self.base)
        general += [reg for reg in frame.saved if reg.bank is GPR]
        floats = [reg for reg in frame.saved if reg.bank is FPR]
        self.groups = [regs[n : n + 2] for regs in (general, floats) for n in range(0, len(regs), 2)]
        saves = 8 * (len(general) + len(floats))
        self.objects = 0  # From sp.
        self.pushed = align_up(saves, 16)
        self.below = align_up(frame.size, 16)
        start = align_up(saves, frame.align)
        if (
            saves
            and not (fn.frame.outgoing_size or self.dynamic or self.realigned)
            and start + frame.size <= LARGEST_PUSH
        ):
            self.objects, self.pushed, self.below = start, align_up(start + frame.size, 16), 0

    def _choose_base(self) -> Reg:
        """The register from which the objects are addressed. Inline assembly may have taken the usual one."""
        if not self.dynamic:
            return SP
        for reg in CALLEE_SAVED:
            taken = reg.unit in self.frame.written or self.fn.machine.has(f"reserve-{reg.name}")
            if reg.bank is GPR and not taken:
                return reg
        if self.realigned:
            raise unsupported("inline assembly that overwrites x19, in so full a frame of variable size and alignment,")
        return FP

    def _check_frame_pointer(self) -> None:
        if not self.has_fp or FP.unit not in self.frame.written:
            return
        if self.dynamic or self.realigned:
            raise unsupported("inline assembly that overwrites x29, in a frame of variable size or alignment,")
        self.fn.warn("inline assembly overwrites x29, which is the frame pointer")

    def _check_scratch(self, inst: Instr) -> None:
        if inst in self.without_scratch:
            raise unsupported("an operand of inline assembly in x17, beside code that needs it as a scratch register,")

    def insert(self) -> None:
        self.frame.total = self.pushed + self.below
        self._check_frame_pointer()
        for inst in self.fn.instrs():
            if self.without_scratch and "17" in inst.op.syntax:
                self._check_scratch(inst)
            for index, arg in enumerate(inst.args):
                if isinstance(arg, StackObject):
                    self._resolve(inst, index, arg)
        self.b.block, self.b.before, self.b.debug_loc = self.frame.entry, self.frame.entry.first, ""
        self.b.flags = FRAME
        self._prologue()
        for inst in self.frame.exits:
            self.b.at(inst)
            self._epilogue()

    def _offsets(self) -> list[tuple[list[Reg], int]]:
        found, offset = [], 0
        for group in self.groups:
            found.append((group, offset))
            offset += 8 * len(group)
        return found

    def _prologue(self) -> None:
        b = self.b
        if self.key >= 0:
            emit(b, "HINT", [], SIGN + self.key)
        if self.shadowed:
            emit(b, "SHADOWsave", [], LR)
        for group, offset in self._offsets():
            kind, pair = group[0].name[0].upper(), len(group) == 2
            if offset:
                emit(b, f"{'STP' if pair else 'STR'}{kind}i", [], *group, SP, offset)
            else:
                emit(b, f"{'PUSHP' if pair else 'PUSH'}{kind}", [], *group, self.pushed)
        if self.has_fp:
            add_offset(b, FP, SP, 0)
        if self.realigned:
            add_offset(b, SCRATCH, SP, -self.below)
            emit(b, "ANDXri", [SCRATCH if self.probed else SP], SCRATCH, -max(self.frame.align, 16) % 2**64)
            if self.probed:
                emit(b, "PROBE", [], SCRATCH)
        else:
            add_offset(b, SP, SP, -self.below)
        if self.base is not FP:
            add_offset(b, self.base, SP, 0)

    def _epilogue(self) -> None:
        b = self.b
        if self.dynamic or self.realigned:
            add_offset(b, SP, FP, 0)
        else:
            add_offset(b, SP, SP, self.below)
        for group, offset in reversed(self._offsets()):
            kind, pair = group[0].name[0].upper(), len(group) == 2
            if offset:
                emit(b, f"{'LDP' if pair else 'LDR'}{kind}i", list(group), SP, offset)
            else:
                emit(b, f"{'POPP' if pair else 'POP'}{kind}", list(group), self.pushed)
        if self.shadowed:
            emit(b, "SHADOWload", [LR])
        if self.key >= 0:
            emit(b, "HINT", [], AUTHENTICATE + self.key)

    def _resolve(self, inst: Instr, index: int, slot: StackObject) -> None:
        b, base, offset = self.b, SP, slot.offset + inst.imm(index + 1)
        if slot.kind == "fixed":
            moves = self.dynamic or self.realigned
            base, offset = (FP, offset + self.pushed) if moves else (SP, offset + self.pushed + self.below)
        elif slot.kind != "outgoing":
            base, offset = self.base, offset + (-self.below if self.base is FP else self.objects)
        b.at(inst)
        if "access" not in inst.op.tags:
            if abs(offset) >= TOO_FAR_TO_ADD:
                self._check_scratch(inst)
            add_offset(b, inst.dest, base, offset)
            inst.erase()
            return
        size = int(inst.op.tags["access"])
        if not fits_offset(offset, size):
            self._check_scratch(inst)
            low = offset & 0xFFF if offset > 0 and fits_offset(offset & 0xFFF, size) else 0
            add_offset(b, SCRATCH, base, offset - low)
            base, offset = SCRATCH, low
        inst.args[index : index + 2] = [base, offset]
