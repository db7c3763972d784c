"""Puts the AArch64 target together."""

from __future__ import annotations

from typing import Final

from pyllc.emit.printer import Printer, PrintOptions
from pyllc.ir.module import Module
from pyllc.isel.combines import rule_book
from pyllc.isel.legality import Legality
from pyllc.isel.target import IntrinsicHandler, Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr
from pyllc.mir.machine import Machine
from pyllc.mir.types import S32, S64
from pyllc.pipeline import Subtarget, Target
from pyllc.targets.aarch64 import conditions, immediates, legalize, neon, operands
from pyllc.targets.aarch64.calls import Aapcs
from pyllc.targets.aarch64.frame import AArch64Backend
from pyllc.targets.aarch64.printer import AArch64Printer
from pyllc.targets.aarch64.registers import FPR, REGISTERS

BOOK: Final = rule_book(
    REGISTERS,
    "aarch64",
    ["integer.rules", "memory.rules", "float.rules", *neon.RULES],
    [conditions, immediates, operands, *neon.HELPERS],
)


class AArch64Machine(Machine):
    def jump(self, block: Block, target: Block) -> Instr:
        return Instr(self.isa["B"], [], [target], block)

    def reverse(self, branch: Instr) -> bool:
        if branch.op.name != "Bcc":
            return super().reverse(branch)
        branch.args[0] = conditions.OPPOSITE[branch.word(0)]
        return True


def _indirect_branch(b: Builder, inst: Instr) -> bool:
    b.emit(b.machine.isa["BR"], [], list(inst.args))
    return True


class AArch64Lowering(Lowering):
    def intrinsic(self, name: str) -> IntrinsicHandler | None:
        return neon.intrinsic(name)


class AArch64(Target):
    def subtarget(self, features: frozenset[str], pic: bool) -> Subtarget:
        rules = Legality([S32, S64, *neon.TYPES])
        legalize.declare(rules)
        neon.declare(rules, features)
        lowering = AArch64Lowering(BOOK, rules, Aapcs())
        neon.install(lowering)
        lowering.float_bank = FPR
        lowering.hand_selected[G.BRINDIRECT] = _indirect_branch
        return Subtarget(AArch64Machine(BOOK.isa, features, pic), lowering, AArch64Backend())

    def printer(self, module: Module, machine: Machine, options: PrintOptions) -> Printer:
        return AArch64Printer(module, options)


TARGET: Final = AArch64({"generic": "fp-armv8 neon"}, "fp-armv8 neon")
