"""Xtensa's answers to the passes after selection: reserved registers, copies and spills."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.expansion import Expansion
from pyllc.codegen.target import Backend, Frame
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject
from pyllc.targets.xtensa.codegen.core import CORE
from pyllc.targets.xtensa.codegen.frame import MOST_OUTGOING, SPARE, FrameCode, emit
from pyllc.targets.xtensa.codegen.frame_pointer import frame_pointer
from pyllc.targets.xtensa.codegen.pseudos import EXPANSIONS
from pyllc.targets.xtensa.machine import info
from pyllc.targets.xtensa.registers import AR, FR, PAIR, RA, REGISTERS, SP, WINDOWED_ORDER, WINDOWED_PAIR_ORDER, A

CALLEE_SAVED: Final = [REGISTERS[f"a{n}"] for n in range(12, 16)]
COPIES: Final = {(AR, AR): "MOV", (AR, FR): "RFR", (FR, AR): "WFR", (FR, FR): "MOV_S"}  # To a bank, from a bank.


class XtensaBackend(Backend):
    def __init__(self, windowed: bool) -> None:
        super().__init__()
        self.windowed = windowed
        self.spare_registers = 7  # Half of those that are allocated.
        self.core = CORE
        self.stack_words = r"_?callx?\d+|a1|sp"
        if windowed:
            self.orders[A] = WINDOWED_ORDER
            self.orders[PAIR] = WINDOWED_PAIR_ORDER

    def reserved(self, fn: Function) -> list[Reg]:
        pointer = frame_pointer(fn)
        reserved = [] if pointer is None else [pointer]
        if fn.frame.outgoing_size > MOST_OUTGOING:
            reserved.append(SPARE)
        return reserved

    def callee_saved(self, fn: Function) -> list[Reg]:
        return [] if self.windowed else CALLEE_SAVED

    def preserved(self, fn: Function) -> list[Reg]:
        """`retw` restores the rest by turning the window back."""
        return [RA] if self.windowed else [RA, SP, *CALLEE_SAVED]

    def prologue_moves(self, fn: Function) -> list[tuple[Reg, Reg]]:
        return [(REGISTERS["a8"], REGISTERS["a7"])] if info(fn).moves_sixth_argument else []

    def copy(self, b: Builder, dest: Reg, source: Reg) -> None:
        if dest is SP and self.windowed:
            emit(b, "MOVSP", [dest], source)
        else:
            emit(b, COPIES[dest.regclass.bank, source.regclass.bank], [dest], source)

    def spill(self, b: Builder, reg: Reg, slot: StackObject, offset: int) -> None:
        emit(b, "S32I" if reg.bank is AR else "SSI", [], reg, slot, offset)

    def reload(self, b: Builder, reg: Reg, slot: StackObject, offset: int) -> None:
        emit(b, "L32I" if reg.bank is AR else "LSI", [reg], slot, offset)

    def can_shrink_wrap(self, fn: Function) -> bool:
        return not self.windowed and frame_pointer(fn) is None

    def finish_frame(self, fn: Function, frame: Frame) -> None:
        code = FrameCode(fn, frame, self.windowed)
        code.insert()
        frame.total = code.size
        frame.objects_offset = code.parking
        fn.frame.below = code.bytes_below()

    def expand(self, e: Expansion, pseudo: Instr) -> None:
        EXPANSIONS[pseudo.op.name](e, pseudo)
