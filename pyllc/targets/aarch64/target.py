"""Puts the AArch64 target together."""

from __future__ import annotations

import os
import re
from typing import Final

from pyllc.emit.printer import Printer
from pyllc.ir.module import Module
from pyllc.mir.code import Block, Instr
from pyllc.mir.machine import Machine
from pyllc.pipeline.passes import Pass, inserted
from pyllc.pipeline.subtarget import Subtarget
from pyllc.pipeline.target import Target
from pyllc.support.errors import unsupported
from pyllc.support.options import Options
from pyllc.targets.aarch64.conditions import OPPOSITE
from pyllc.targets.aarch64.errata import separate_multiplies
from pyllc.targets.aarch64.features import CPUS, FEATURES, IMPLIED, SCALABLE
from pyllc.targets.aarch64.frame import AArch64Backend
from pyllc.targets.aarch64.lowering import BOOK, AArch64Lowering
from pyllc.targets.aarch64.pairs import combine_accesses
from pyllc.targets.aarch64.peephole import peephole
from pyllc.targets.aarch64.platforms import Platform
from pyllc.targets.aarch64.printer import AArch64Printer
from pyllc.targets.aarch64.protection import mark_targets
from pyllc.targets.aarch64.tables import compress_tables
from pyllc.targets.aarch64.unwind import describe_frame

FOREIGN: Final = {
    r"^\w+_be\b": "big-endian AArch64",
    r"apple|darwin|macos|ios|macho": "Mach-O",
    r"windows|mingw|uefi|coff": "COFF",
    r"ilp32|^\w+_32\b": "the ILP32 ABI",
}


class AArch64Machine(Machine):
    def jump(self, block: Block, target: Block) -> Instr:
        return Instr(self.isa["B"], [], [target], block)

    def reverse(self, branch: Instr) -> bool:
        if branch.op.name != "Bcc":
            return super().reverse(branch)
        branch.args[0] = OPPOSITE[branch.word(0)]
        return True


class AArch64(Target):
    def cpu_of(self, triple: str) -> str:
        for pattern, name in FOREIGN.items():
            if re.search(pattern, triple):
                raise unsupported(f"{name} (the triple {triple})")
        return "generic"

    def features_of(self, triple: str) -> list[str]:
        return Platform(triple).features

    def subtarget(self, features: frozenset[str], options: Options) -> Subtarget:
        if "fp-armv8" not in features:
            features -= {"neon"}
        return Subtarget(AArch64Machine(BOOK.isa, features, options), AArch64Lowering(features), AArch64Backend())

    def printer(self, module: Module, machine: Machine) -> Printer:
        return AArch64Printer(module, machine)

    def assemble(self, text: str, cpu: str, features: frozenset[str], options: Options) -> bytes:
        from pyllc.support.assembler import run_assembler

        gnu = ["aarch64-linux-gnu-as", "aarch64-none-elf-as", *["as"] * (os.uname().machine == "aarch64")]
        flags = ["-triple=aarch64-linux-gnu"]
        return run_assembler(text, options.assembler, gnu, flags, "binutils-aarch64-linux-gnu or llvm-22")

    def passes(self) -> list[Pass]:
        return inserted(
            [
                ("machine-sink", Pass("aarch64-peephole", lambda fn, t: peephole(fn), optional=True)),
                ("block-placement", Pass("aarch64-ldst-opt", lambda fn, t: combine_accesses(fn), optional=True)),
                ("branch-relaxation", Pass("aarch64-branch-targets", lambda fn, t: mark_targets(fn))),
                ("branch-relaxation", Pass("aarch64-fix-cortex-a53-835769", lambda fn, t: separate_multiplies(fn))),
                ("branch-relaxation", Pass("aarch64-jump-tables", lambda fn, t: compress_tables(fn), optional=True)),
                ("branch-relaxation", Pass("aarch64-cfi", lambda fn, t: describe_frame(fn))),
            ]
        )


TARGET: Final = AArch64(CPUS, " ".join(FEATURES), IMPLIED)
TARGET.refused = SCALABLE
TARGET.aliases = {
    "aarch64-fix-cortex-a53-835769-pass": "aarch64-fix-cortex-a53-835769",
    "aarch64-prelegalizer-combiner": "prelegalize-combiner",
    "aarch64-O0-prelegalizer-combiner": "prelegalize-combiner",
    "aarch64-postlegalizer-combiner": "postlegalize-combiner",
    "aarch64-postlegalizer-lowering": "postlegalize-combiner",
}
