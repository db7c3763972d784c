"""Puts the AArch64 target together."""

from __future__ import annotations

import os
from typing import Final

from pyllc.emit.emitter import Emitter
from pyllc.ir.module import Module
from pyllc.mc.elf.format import ElfFormat
from pyllc.mc.fragments import Fragment
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.pipeline.passes import Pass, inserted
from pyllc.pipeline.subtarget import Subtarget
from pyllc.pipeline.target import Target
from pyllc.support.assembler import ExternalAssembler
from pyllc.support.options import Options
from pyllc.support.triple import Triple
from pyllc.targets.aarch64.codegen.backend import AArch64Backend
from pyllc.targets.aarch64.codegen.branch_targets import mark_branch_targets
from pyllc.targets.aarch64.codegen.fix_cortex_a53_835769 import separate_multiplies
from pyllc.targets.aarch64.codegen.jump_tables import compress_jump_tables
from pyllc.targets.aarch64.codegen.ldst_opt import combine_accesses
from pyllc.targets.aarch64.codegen.peephole import peephole
from pyllc.targets.aarch64.emit.cfi import describe_frame
from pyllc.targets.aarch64.emit.emitter import AArch64Emitter
from pyllc.targets.aarch64.features import CPUS, FEATURES, IMPLIED, SCALABLE
from pyllc.targets.aarch64.isel.lowering import AArch64Lowering
from pyllc.targets.aarch64.machine import AArch64Machine
from pyllc.targets.aarch64.platforms import Platform, refuse_foreign
from pyllc.targets.aarch64.rules.book import BOOK
from pyllc.targets.aarch64.upgrade import upgrade


class AArch64(Target):
    def cpu_of(self, triple: Triple) -> str:
        refuse_foreign(triple)
        return "generic"

    def features_of(self, triple: Triple) -> list[str]:
        return Platform(triple).features

    def subtarget(self, triple: Triple, features: frozenset[str], options: Options) -> Subtarget:
        machine = AArch64Machine(BOOK.isa, triple, features, options)
        return Subtarget(machine, AArch64Lowering(features, Platform(triple)), AArch64Backend())

    def emitter(self, module: Module, machine: Machine) -> Emitter:
        return AArch64Emitter(module, machine, ElfFormat(module, machine.options))

    def upgrade(self, fn: Function, version: int) -> None:
        if version < 3:
            upgrade(fn)

    def object_file(self, fragments: list[Fragment], cpu: str, machine: Machine) -> bytes:
        from pyllc.targets.aarch64.mc.elf import AArch64Elf

        return AArch64Elf(machine.isa).object_file(fragments)

    def external_assembler(self, cpu: str, features: frozenset[str]) -> ExternalAssembler:
        gnu = ["aarch64-linux-gnu-as", "aarch64-none-elf-as"]
        if os.uname().machine == "aarch64":
            gnu.append("as")
        return ExternalAssembler(gnu, ["-triple=aarch64-linux-gnu"], "binutils-aarch64-linux-gnu or llvm-22")

    def passes(self) -> list[Pass]:
        return inserted(
            [
                ("machine-sink", Pass("aarch64-peephole", lambda fn, t: peephole(fn), optional=True)),
                ("block-placement", Pass("aarch64-ldst-opt", lambda fn, t: combine_accesses(fn), optional=True)),
                ("branch-relaxation", Pass("aarch64-branch-targets", lambda fn, t: mark_branch_targets(fn))),
                ("branch-relaxation", Pass("aarch64-fix-cortex-a53-835769", lambda fn, t: separate_multiplies(fn))),
                (
                    "branch-relaxation",
                    Pass("aarch64-jump-tables", lambda fn, t: compress_jump_tables(fn), optional=True),
                ),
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
