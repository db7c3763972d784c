"""Xtensa's answers to the GlobalISel stages."""

from __future__ import annotations

import re

from pyllc.isel.target import IntrinsicHandler, Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.opcodes import Opcode, RegClass
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT, S32
from pyllc.rules.book import RuleBook
from pyllc.support.errors import unsupported
from pyllc.targets.xtensa.isel import constraints, legalize
from pyllc.targets.xtensa.isel.builtins import HANDLERS
from pyllc.targets.xtensa.isel.calls import XtensaConvention
from pyllc.targets.xtensa.registers import FR, SP


def _select_indirect_branch(b: Builder, inst: Instr) -> bool:
    b.emit(b.machine.isa["JX"], [], list(inst.args))
    return True


class XtensaLowering(Lowering):
    def __init__(self, book: RuleBook, features: frozenset[str], struct_return: str) -> None:
        super().__init__(book, legalize.declare(features), XtensaConvention("windowed" in features, struct_return))
        self.features = features
        self.hand_selected[G.BRINDIRECT] = _select_indirect_branch
        self.aligns_frames = False
        self.largest_offset = 255  # That of `l8ui`.
        self.counts_down = "loop" in features
        self.smallest_table = 5  # A table costs a literal, a bounds check and three instructions.
        if "fp" in features:
            self.float_bank = FR

    def address_of(self, b: Builder, symbol: Symbol, ty: LLT) -> Reg | None:
        thread_local = symbol.target is not None and symbol.target.attributes.has("thread_local")
        if thread_local and "threadptr" not in self.features:
            raise unsupported(f"the thread-local variable '{symbol.name}' on a CPU without a thread pointer")
        return None

    def intrinsic(self, name: str) -> IntrinsicHandler | None:
        return HANDLERS.get(name.removesuffix(".p0").removesuffix(".i32"))

    def asm_class(self, letter: str, ty: LLT) -> RegClass | None:
        return constraints.register_class(letter, ty, self.features)

    def asm_register(self, name: str) -> Reg | None:
        return SP if name == "sp" else super().asm_register(name)

    def asm_ignores_clobber(self, name: str) -> bool:
        return re.fullmatch(constraints.UNUSED_STATE, name) is not None

    def asm_immediate(self, letter: str, value: int) -> bool:
        return constraints.fits_letter(letter, value)

    def is_fast(self, op: Opcode, ty: LLT) -> bool:
        if op is G.UMULH and "mul32" in self.features:  # By halves, it still beats the division routine.
            return ty is S32
        return self.legality.lookup(op, ty, ty).legal

    def splits_branch(self, first: Reg, second: Reg) -> bool:
        return True

    def adds_scaled(self, scale: int) -> bool:
        return scale in (1, 2, 4, 8)
