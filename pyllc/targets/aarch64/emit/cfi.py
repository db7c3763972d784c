"""Call-frame information. Needs the final layout, before branch relaxation.

It follows what the frame's instructions do along every path, and puts directives wherever the state changes in the
order of the text.
"""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.exceptions import needs_unwinding
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function
from pyllc.targets.aarch64.registers import FP, GPR, SCRATCH, SP

# DW_CFA_val_expression: the caller's x18 is x18 - 8.
SHADOW_WAS_LOWER: Final = ".cfi_escape 0x16, 0x12, 0x02, 0x82, 0x78"


class State:
    def __init__(self) -> None:
        self.base = "sp"
        self.depths = {"sp": 0}  # How far below the caller's sp each register points.
        self.saved: dict[str, int] = {}
        self.signed = False
        self.shadowed = False  # Whether x18 has been stepped over a return address.

    def after(self, inst: Instr) -> State:
        new, name = State(), inst.op.name
        new.base, new.depths, new.saved, new.signed = self.base, dict(self.depths), dict(self.saved), self.signed
        new.shadowed = self.shadowed
        depths = new.depths
        if name == "HINT":
            new.signed = not self.signed
        elif name.startswith("SHADOW"):
            new.shadowed = not self.shadowed
        elif inst.op.stores:
            pushes = name.startswith("PUSH")
            depths["sp"] += inst.imm(-1) if pushes else 0
            for index, reg in enumerate(inst.regs() if pushes else inst.regs()[:-1]):
                new.saved[_name(reg)] = 8 * index + (0 if pushes else inst.imm(-1)) - depths["sp"]
        elif inst.op.loads:
            depths["sp"] -= inst.imm(-1) if name.startswith("POP") else 0
            for reg in inst.defs:
                del new.saved[_name(reg)]
                new.base = "sp" if reg is FP else new.base
        elif name == "MOVXi":
            depths[SCRATCH.name] = -inst.imm(0)
        elif name not in ("ANDXri", "PROBE"):
            step = depths[SCRATCH.name] if name == "ADDXrr" else 0 if name == "MOVXr" else inst.imm(1)
            depths[inst.dest.name] = depths[inst.reg(0).name] + (-step if name == "ADDXri" else step)
            new.base = FP.name if inst.dest is FP else new.base
        return new

    def directives_from(self, old: State) -> list[str]:
        lines = [".cfi_negate_ra_state"] * (self.signed != old.signed)
        if self.shadowed != old.shadowed:
            lines.append(SHADOW_WAS_LOWER if self.shadowed else ".cfi_restore w18")
        if self.base != old.base:
            lines.append(f".cfi_def_cfa {'wsp' if self.base == SP.name else 'w29'}, {self.depths[self.base]}")
        elif self.depths[self.base] != old.depths[old.base]:
            lines.append(f".cfi_def_cfa_offset {self.depths[self.base]}")
        lines += [f".cfi_offset {name}, {at}" for name, at in self.saved.items() if old.saved.get(name) != at]
        return lines + [f".cfi_restore {name}" for name in old.saved if name not in self.saved]


def _name(reg: Reg) -> str:
    return ("w" if reg.bank is GPR else "b") + reg.name[1:]


def describe_frame(fn: Function) -> None:
    if not needs_unwinding(fn):
        return
    steps = {block: [inst for inst in block.instrs() if inst.flags & FRAME] for block in fn.blocks}
    if not any(steps.values()):
        return
    entries, work = {fn.entry: State()}, [fn.entry]
    leaving: dict[Block, State] = {}
    following = dict(zip(fn.blocks, fn.blocks[1:], strict=False))
    for block in work:
        state = entries[block]
        for inst in steps[block]:
            state, old = state.after(inst), state
            _insert(block, inst.next, state.directives_from(old))
        leaving[block] = state
        for succ in block.targets() + ([following[block]] if block.falls_through else []):
            if succ not in entries:
                entries[succ] = state
                work.append(succ)
    state = State()
    for block in fn.blocks:
        if block in entries:
            if entries[block] is not state:
                _insert(block, block.first, entries[block].directives_from(state))
            state = leaving[block]


def _insert(block: Block, before: Instr | None, lines: list[str]) -> None:
    for line in lines:
        block.insert(Instr(G.DIRECTIVE, [], [line], block), before)
