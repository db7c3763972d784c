"""What the register allocator and the frame pass need of AArch64."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.expansion import Expansion
from pyllc.codegen.target import Backend, Frame
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.opcodes import Opcode
from pyllc.mir.operands import StackObject
from pyllc.targets.aarch64.codegen.frame import emit, finish_frame
from pyllc.targets.aarch64.codegen.peephole import are_neighbours
from pyllc.targets.aarch64.codegen.pseudos import expand
from pyllc.targets.aarch64.conventions import own_convention
from pyllc.targets.aarch64.protection import signs_return, uses_shadow_stack
from pyllc.targets.aarch64.registers import BASE_POINTER, FP, GPR, LR, REGISTERS, SP, D, Q, S, W, X, size_letter
from pyllc.targets.aarch64.rules.book import BOOK

GENERAL_BY_SIZE: Final = {4: W, 8: X}
FLOAT_BY_SIZE: Final = {4: S, 8: D, 16: Q}
# By the classes of the destination and of the source.
MOVES: Final = {
    (W, W): "MOVWr", (X, X): "MOVXr", (S, S): "FMOVS", (D, D): "FMOVD", (Q, Q): "MOVQ",
    (W, S): "FMOVWS", (S, W): "FMOVSW", (X, D): "FMOVXD", (D, X): "FMOVDX",
}  # fmt: skip
MOVES_OF_STACK: Final = {"MOVWr": "MOVWsp", "MOVXr": "MOVXsp"}


def _low_part(reg: Reg, size: int) -> Reg:
    """The view of a physical register that has `size` bytes."""
    classes = GENERAL_BY_SIZE if reg.bank is GPR else FLOAT_BY_SIZE
    return REGISTERS.physical(classes[size], reg.unit)


class AArch64Backend(Backend):
    def __init__(self) -> None:
        super().__init__()
        self.save_cost = 1.0  # `stp` and `ldp` take two registers each.
        self.spare_registers = 16
        self.stack_words = r"bl|blr\w*|w?sp"

    def reserved(self, fn: Function) -> list[Reg]:
        features = fn.machine.features
        regs = [REGISTERS[name.removeprefix("reserve-")] for name in features if name.startswith("reserve-x")]
        if fn.frame.dynamic:
            regs.append(BASE_POINTER)
        return regs

    def callee_saved(self, fn: Function) -> list[Reg]:
        return [reg for reg in own_convention(fn).saved if not fn.machine.has(f"reserve-{reg.name}")]

    def must_survive(self, fn: Function) -> list[Reg]:
        return [*self.callee_saved(fn), BASE_POINTER]

    def preserved(self, fn: Function) -> list[Reg]:
        return [*self.callee_saved(fn), FP, LR, SP]

    def copy(self, b: Builder, dest: Reg, source: Reg) -> None:
        size = min(dest.regclass.size, source.regclass.size)
        dest, source = _low_part(dest, size), _low_part(source, size)
        is_of_stack = SP.first_unit in (dest.first_unit, source.first_unit)
        name = MOVES[dest.regclass, source.regclass]
        emit(b, MOVES_OF_STACK[name] if is_of_stack else name, [dest], source)

    def spill(self, b: Builder, reg: Reg, slot: StackObject, offset: int) -> None:
        emit(b, f"STR{size_letter(reg)}i", [], reg, slot, offset)

    def reload(self, b: Builder, reg: Reg, slot: StackObject, offset: int) -> None:
        emit(b, f"LDR{size_letter(reg)}i", [reg], slot, offset)

    def pair(self, first: Instr, second: Instr) -> Opcode | None:
        if second.op is first.op and "pair" in first.op.tags and first.memory.simple and are_neighbours(first, second):
            return BOOK.isa[first.op.tags["pair"]]
        return None

    def can_shrink_wrap(self, fn: Function) -> bool:
        return not signs_return(fn, saves_link=True) and not uses_shadow_stack(fn)

    def finish_frame(self, fn: Function, frame: Frame) -> None:
        finish_frame(fn, frame)

    def expand(self, e: Expansion, pseudo: Instr) -> None:
        expand(e, pseudo)
