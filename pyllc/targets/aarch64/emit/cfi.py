"""Call-frame information. Needs the final layout, before branch relaxation.

It follows what the frame's instructions do along every path, and puts directives wherever the state changes in the
order of the text.
"""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.exceptions import needs_unwinding
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function
from pyllc.targets.aarch64.mc.dialect import FIRST_VECTOR_IN_DWARF
from pyllc.targets.aarch64.registers import FP, GPR, SCRATCH, SP

# DW_CFA_val_expression: the caller's x18 is x18 - 8.
SHADOW_WAS_LOWER: Final = [0x16, 0x12, 0x02, 0x82, 0x78]
SHADOW_STACK: Final = 18
DWARF_SP: Final = 31

# The operands of a `CFI` instruction: the name of a step, and its numbers.
Step = list[Operand]


class State:
    """What the unwinder must know at one point of the code."""

    def __init__(self) -> None:
        self.base = "sp"  # The register from which the caller's sp is found.
        self.depths = {"sp": 0}  # How far below the caller's sp each register points.
        self.saved: dict[int, int] = {}  # By DWARF's number: the offset of each saved register from the caller's sp.
        self.signed = False  # Whether the return address is.
        self.shadowed = False  # Whether x18 has been stepped over a return address.

    def after(self, inst: Instr) -> State:
        """The state that an instruction of a prologue or an epilogue leaves."""
        new, name = State(), inst.op.name
        new.base, new.depths, new.saved = self.base, dict(self.depths), dict(self.saved)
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
            new.depths[SCRATCH.name] = -inst.imm(0)
        elif name not in ("ANDXri", "PROBE"):  # Those two come only once x29 is the base.
            new._note_addition(inst)
        return new

    def _note_save(self, inst: Instr) -> None:
        if inst.op.name.startswith("PUSH"):
            self.depths["sp"] += inst.imm(-1)
            regs, offset = inst.regs(), 0
        else:
            regs, offset = inst.regs()[:-1], inst.imm(-1)
        for index, reg in enumerate(regs):
            self.saved[_dwarf_number(reg)] = offset + 8 * index - self.depths["sp"]

    def _note_restore(self, inst: Instr) -> None:
        if inst.op.name.startswith("POP"):
            self.depths["sp"] -= inst.imm(-1)
        for reg in inst.defs:
            del self.saved[_dwarf_number(reg)]
            if reg is FP:
                self.base = "sp"

    def _note_addition(self, inst: Instr) -> None:
        name, depth = inst.op.name, self.depths[inst.reg(0).name]
        if name in ("ADDXsp", "ADDXrr"):
            depth += self.depths[SCRATCH.name]
        elif name == "ADDXri":
            depth -= inst.imm(1)
        elif name == "SUBXri":
            depth += inst.imm(1)
        self.depths[inst.dest.name] = depth
        if inst.dest is FP:
            self.base = FP.name

    def steps_from(self, old: State) -> list[Step]:
        steps: list[Step] = []
        if self.signed != old.signed:
            steps.append(["negate_ra_state"])
        if self.shadowed != old.shadowed:
            steps.append(["escape", *SHADOW_WAS_LOWER] if self.shadowed else ["restore", SHADOW_STACK])
        if self.base != old.base:
            steps.append(["def_cfa", DWARF_SP if self.base == SP.name else FP.unit, self.depths[self.base]])
        elif self.depths[self.base] != old.depths[old.base]:
            steps.append(["def_cfa_offset", self.depths[self.base]])
        for number, offset in self.saved.items():
            if old.saved.get(number) != offset:
                steps.append(["offset", number, offset])
        for number in old.saved:
            if number not in self.saved:
                steps.append(["restore", number])
        return steps


def _dwarf_number(reg: Reg) -> int:
    return reg.unit if reg.bank is GPR else FIRST_VECTOR_IN_DWARF + reg.unit


def describe_frame(fn: Function) -> None:
    if not needs_unwinding(fn):
        return
    framing = {block: [inst for inst in block.instrs() if inst.flags & FRAME] for block in fn.blocks}
    if not any(framing.values()):
        return

    # Along the paths: directives after each instruction of the frame.
    entries, work = {fn.entry: State()}, [fn.entry]
    leaving: dict[Block, State] = {}
    following = dict(zip(fn.blocks, fn.blocks[1:], strict=False))
    for block in work:
        state = entries[block]
        for inst in framing[block]:
            state, old = state.after(inst), state
            _insert(block, inst.next, state.steps_from(old))
        leaving[block] = state
        for succ in block.targets() + ([following[block]] if block.falls_through else []):
            if succ not in entries:
                entries[succ] = state
                work.append(succ)

    # Down the text: directives for a block that does not start as the one above it ends.
    state = State()
    for block in fn.blocks:
        if block in entries:
            if entries[block] is not state:
                _insert(block, block.first, entries[block].steps_from(state))
            state = leaving[block]


def _insert(block: Block, before: Instr | None, steps: list[Step]) -> None:
    for step in steps:
        block.insert(Instr(G.CFI, [], step, block), before)
