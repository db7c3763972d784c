"""aarch64-cfi: call-frame information, as directives. Needs the final layout, before branch relaxation."""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.exceptions import needs_unwinding
from pyllc.emit.debug.frames import FrameState, Step, frame_steps
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.targets.aarch64.emit.debug import DWARF_SP, dwarf_number
from pyllc.targets.aarch64.registers import FP, SCRATCH

# DW_CFA_val_expression: the caller's x18 is x18 - 8.
SHADOW_WAS_LOWER: Final = [0x16, 0x12, 0x02, 0x82, 0x78]
SHADOW_STACK: Final = 18


def _number(reg: Reg) -> int:
    return dwarf_number(reg.first_unit)


class State(FrameState):
    def __init__(self) -> None:
        super().__init__(DWARF_SP)
        self.signed = False  # Whether the return address is.
        self.shadowed = False  # Whether x18 has been stepped over a return address.

    def after(self, inst: Instr) -> FrameState:
        new, name = State(), inst.op.name
        new.copy_from(self)
        new.signed, new.shadowed = self.signed, self.shadowed
        if name == "HINT":
            new.signed = not self.signed
        elif name.startswith("SHADOW"):
            new.shadowed = not self.shadowed
        elif inst.op.stores:
            new._note_save(inst)
        elif inst.op.loads:
            new._note_restore(inst)
        elif name == "MOVXi":
            new.depths[_number(SCRATCH)] = -inst.imm(0)
        elif name not in ("ANDXri", "PROBE"):  # Those two come only once x29 is the base.
            new._note_addition(inst)
        return new

    def _note_save(self, inst: Instr) -> None:
        if inst.op.name.startswith("PUSH"):
            self.depths[DWARF_SP] += inst.imm(-1)
            regs, offset = inst.regs(), 0
        else:
            regs, offset = inst.regs()[:-1], inst.imm(-1)
        for index, reg in enumerate(regs):
            self.saved[_number(reg)] = offset + reg.regclass.size * index - self.depths[DWARF_SP]

    def _note_restore(self, inst: Instr) -> None:
        if inst.op.name.startswith("POP"):
            self.depths[DWARF_SP] -= inst.imm(-1)
        for reg in inst.defs:
            del self.saved[_number(reg)]
            if reg is FP:
                self.base = DWARF_SP

    def _note_addition(self, inst: Instr) -> None:
        name, depth = inst.op.name, self.depths[_number(inst.reg(0))]
        if name in ("ADDXsp", "ADDXrr"):
            depth += self.depths[_number(SCRATCH)]
        elif name == "ADDXri":
            depth -= inst.imm(1)
        elif name == "SUBXri":
            depth += inst.imm(1)
        self.depths[_number(inst.dest)] = depth
        if inst.dest is FP:
            self.base = _number(FP)

    def steps_from(self, old: FrameState) -> list[Step]:
        assert isinstance(old, State)
        steps: list[Step] = []
        if self.signed != old.signed:
            steps.append(("negate_ra_state", []))
        if self.shadowed != old.shadowed:
            steps.append(("escape", SHADOW_WAS_LOWER) if self.shadowed else ("restore", [SHADOW_STACK]))
        return steps + super().steps_from(old)


def describe_frame(fn: Function) -> None:
    if needs_unwinding(fn):
        for inst, steps in frame_steps(fn, State()).items():
            for name, numbers in steps:
                inst.block.insert(Instr(G.CFI, [], [name, *numbers], inst.block), inst)
