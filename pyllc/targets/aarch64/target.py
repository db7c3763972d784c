"""Puts the AArch64 target together."""

from __future__ import annotations

from typing import Final

from pyllc.emit.printer import Printer
from pyllc.ir.module import Module
from pyllc.isel.combines import rule_book
from pyllc.isel.legality import Legality
from pyllc.isel.target import IntrinsicHandler
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr
from pyllc.mir.machine import Machine
from pyllc.mir.types import S32, S64
from pyllc.options import Options
from pyllc.pipeline import Pass, Subtarget, Target, inserted
from pyllc.targets.aarch64 import conditions, immediates, legalize, neon, operands
from pyllc.targets.aarch64.calls import Aapcs
from pyllc.targets.aarch64.costs import TunedLowering
from pyllc.targets.aarch64.frame import AArch64Backend
from pyllc.targets.aarch64.pairs import combine_accesses
from pyllc.targets.aarch64.peephole import peephole
from pyllc.targets.aarch64.printer import AArch64Printer
from pyllc.targets.aarch64.registers import FPR, REGISTERS
from pyllc.targets.aarch64.tables import compress_tables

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


class AArch64Lowering(TunedLowering):
    def intrinsic(self, name: str) -> IntrinsicHandler | None:
        return neon.intrinsic(name)


class AArch64(Target):
    def subtarget(self, features: frozenset[str], options: Options) -> Subtarget:
        rules = Legality([S32, S64, *neon.TYPES])
        legalize.declare(rules)
        neon.declare(rules, features)
        lowering = AArch64Lowering(BOOK, rules, Aapcs())
        neon.install(lowering)
        lowering.float_bank = FPR
        lowering.hand_selected[G.BRINDIRECT] = _indirect_branch
        return Subtarget(AArch64Machine(BOOK.isa, features, options), lowering, AArch64Backend())

    def printer(self, module: Module, machine: Machine) -> Printer:
        return AArch64Printer(module, machine.options)

    def passes(self) -> list[Pass]:
        return inserted(
            [
                ("machine-sink", Pass("aarch64-peephole", lambda fn, t: peephole(fn), optional=True)),
                ("block-placement", Pass("aarch64-ldst-opt", lambda fn, t: combine_accesses(fn), optional=True)),
                ("branch-relaxation", Pass("aarch64-jump-tables", lambda fn, t: compress_tables(fn), optional=True)),
            ]
        )


TARGET: Final = AArch64({"generic": "fp-armv8 neon"}, "fp-armv8 neon", {})
