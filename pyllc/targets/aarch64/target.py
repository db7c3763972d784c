"""Puts the AArch64 target together."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Final

from pyllc.emit.emitter import Emitter
from pyllc.ir import module as ir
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
from pyllc.targets.aarch64.codegen.cores import IN_ORDER, OUT_OF_ORDER
from pyllc.targets.aarch64.codegen.fix_cortex_a53_835769 import separate_multiplies
from pyllc.targets.aarch64.codegen.jump_tables import compress_jump_tables
from pyllc.targets.aarch64.codegen.ldst_opt import combine_accesses
from pyllc.targets.aarch64.codegen.patchable_function import add_patchable_entry
from pyllc.targets.aarch64.codegen.peephole import peephole
from pyllc.targets.aarch64.codegen.rebase_accesses import rebase_accesses
from pyllc.targets.aarch64.codegen.zero_call_used_regs import zero_registers
from pyllc.targets.aarch64.cpus import CPUS, IN_ORDER_CPUS
from pyllc.targets.aarch64.emit.cfi import describe_frame
from pyllc.targets.aarch64.emit.elf import ElfEmitter
from pyllc.targets.aarch64.emit.machine_outliner import choose_movable
from pyllc.targets.aarch64.features import FEATURES, IMPLIED
from pyllc.targets.aarch64.isel.lowering import AArch64Lowering
from pyllc.targets.aarch64.machine import AArch64Machine, platform_of
from pyllc.targets.aarch64.platforms import Platform, adopted, refuse_foreign
from pyllc.targets.aarch64.rules.book import BOOK
from pyllc.targets.aarch64.upgrade import upgrade

if TYPE_CHECKING:
    from pyllc.mc.objects import ObjectTarget


class AArch64(Target):
    def own_triple(self, triple: Triple) -> Triple:
        return adopted(triple)

    def advice(self, function: ir.Function, message: str) -> str:
        if "vscale" in function.body or "vscale" in message or "SVE" in message:
            return ". pyllc has no SVE: clang's +nosve avoids it, as in -mcpu=neoverse-v2+nosve"
        return ""

    def cpu_of(self, triple: Triple) -> str:
        refuse_foreign(triple)
        return "generic"

    def features_of(self, triple: Triple) -> list[str]:
        return Platform(triple).features

    def subtarget(self, triple: Triple, features: frozenset[str], options: Options) -> Subtarget:
        machine = AArch64Machine(BOOK.isa, triple, features, options)
        return Subtarget(machine, AArch64Lowering(features, machine.platform), AArch64Backend())

    def tune(self, subtarget: Subtarget, cpu: str) -> None:
        is_out_of_order = cpu in CPUS and cpu not in IN_ORDER_CPUS
        subtarget.backend.core = OUT_OF_ORDER if is_out_of_order else IN_ORDER

    def emitter(self, module: ir.Module, machine: Machine) -> Emitter:
        if platform_of(machine).darwin:
            from pyllc.targets.aarch64.emit.apple import AppleEmitter

            return AppleEmitter(module, machine)
        return ElfEmitter(module, machine)

    def upgrade(self, fn: Function, version: int) -> None:
        if version < 3:
            upgrade(fn)

    def object_target(self, cpu: str, machine: Machine) -> ObjectTarget:
        if platform_of(machine).darwin:
            from pyllc.targets.aarch64.mc.apple import APPLE_DIALECT, Spelling
            from pyllc.targets.aarch64.mc.macho import AArch64MachO

            return AArch64MachO(Spelling(machine.isa, APPLE_DIALECT, False))
        from pyllc.targets.aarch64.mc.elf import AArch64Elf

        return AArch64Elf(machine.isa)

    def external_assembler(self, cpu: str, features: frozenset[str], triple: Triple) -> ExternalAssembler:
        if Platform(triple).darwin:
            return ExternalAssembler([], [f"-triple={triple.text}"], "llvm-22")
        gnu = ["aarch64-linux-gnu-as", "aarch64-none-elf-as"]
        if hasattr(os, "uname") and os.uname().machine == "aarch64":
            gnu.append("as")
        return ExternalAssembler(gnu, ["-triple=aarch64-linux-gnu"], "binutils-aarch64-linux-gnu or llvm-22")

    def passes(self) -> list[Pass]:
        passes = inserted(
            [
                ("machine-sink", Pass("aarch64-peephole", lambda fn, t: peephole(fn), optional=True)),
                ("shrink-wrap", Pass("aarch64-rebase-accesses", lambda fn, t: rebase_accesses(fn), optional=True)),
                ("branch-folder", Pass("aarch64-zero-call-used-regs", lambda fn, t: zero_registers(fn))),
                ("block-placement", Pass("aarch64-ldst-opt", lambda fn, t: combine_accesses(fn), optional=True)),
                ("branch-relaxation", Pass("aarch64-patchable-function", lambda fn, t: add_patchable_entry(fn))),
                ("branch-relaxation", Pass("aarch64-branch-targets", lambda fn, t: mark_branch_targets(fn))),
                ("branch-relaxation", Pass("aarch64-fix-cortex-a53-835769", lambda fn, t: separate_multiplies(fn))),
                (
                    "branch-relaxation",
                    Pass("aarch64-jump-tables", lambda fn, t: compress_jump_tables(fn), optional=True),
                ),
                ("branch-relaxation", Pass("aarch64-cfi", lambda fn, t: describe_frame(fn))),
            ]
        )
        return [*passes, Pass("machine-outliner", lambda fn, t: choose_movable(fn), optional=True)]


TARGET: Final = AArch64(CPUS, FEATURES, IMPLIED)
TARGET.code_models = ["large"]
TARGET.aliases = {
    "patchable-function": "aarch64-patchable-function",
    "aarch64-fix-cortex-a53-835769-pass": "aarch64-fix-cortex-a53-835769",
    "aarch64-prelegalizer-combiner": "prelegalize-combiner",
    "aarch64-O0-prelegalizer-combiner": "prelegalize-combiner",
    "aarch64-postlegalizer-combiner": "postlegalize-combiner",
    "aarch64-postlegalizer-lowering": "postlegalize-combiner",
}
