"""Puts the Xtensa target together."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyllc.emit.emitter import Emitter
from pyllc.ir.module import Module
from pyllc.isel.rulebook import rule_book
from pyllc.mc.elf.format import ElfFormat
from pyllc.mir.machine import Machine
from pyllc.pipeline.passes import Pass, inserted
from pyllc.pipeline.subtarget import Subtarget
from pyllc.pipeline.target import Target
from pyllc.support.assembler import ExternalAssembler
from pyllc.support.errors import unknown, unsupported
from pyllc.support.options import Options
from pyllc.support.triple import Triple
from pyllc.targets.xtensa import cpus
from pyllc.targets.xtensa.codegen.backend import XtensaBackend
from pyllc.targets.xtensa.codegen.expand_selects import expand_selects
from pyllc.targets.xtensa.codegen.frame_pointer import free_frame_pointer
from pyllc.targets.xtensa.codegen.inline_asm import prepare_statements
from pyllc.targets.xtensa.codegen.islands import add_islands
from pyllc.targets.xtensa.codegen.loops import align_loops, make_loops, mark_counters
from pyllc.targets.xtensa.codegen.narrow import narrow_branches, narrow_instructions
from pyllc.targets.xtensa.codegen.veneers import call_through_veneers
from pyllc.targets.xtensa.emit.emitter import XtensaEmitter
from pyllc.targets.xtensa.isel.lowering import XtensaLowering
from pyllc.targets.xtensa.machine import XtensaMachine
from pyllc.targets.xtensa.mc.dialect import DIALECT
from pyllc.targets.xtensa.registers import REGISTERS

if TYPE_CHECKING:
    from pyllc.mc.objects import ObjectTarget

FILES: Final = ["helpers.rules", "integer.rules", "float.rules", "branches.rules"]
BOOK: Final = rule_book(REGISTERS, DIALECT, "xtensa", FILES, last=["system.rules"])


class Xtensa(Target):
    def choose_cpu(self, options: Options, triple: Triple) -> str:
        if not options.mcpu:
            cpus.check_triple(triple)
        return super().choose_cpu(options, triple)

    def cpu_of(self, triple: Triple) -> str:
        return cpus.core_in(triple) or "generic"

    def function_cpu(self, name: str) -> str:
        """The CPU decides the ABI, so an unknown one is refused."""
        if name not in self.cpus:
            raise unknown("target-cpu", name, list(self.cpus))
        return name

    def subtarget(self, triple: Triple, features: frozenset[str], options: Options) -> Subtarget:
        if options.pic:
            raise unsupported("position-independent code on Xtensa")
        if "bool" not in features:  # Float compares need it.
            features -= {"fp"}
        machine = XtensaMachine(BOOK.isa, triple, features, options)
        lowering = XtensaLowering(BOOK, features, options.own_flags.get("xtensa-struct-return", ""))
        return Subtarget(machine, lowering, XtensaBackend("windowed" in features))

    def emitter(self, module: Module, machine: Machine) -> Emitter:
        return XtensaEmitter(module, machine, ElfFormat(module, machine.options))

    def object_target(self, cpu: str, machine: Machine) -> ObjectTarget:
        from pyllc.targets.xtensa.mc.elf import XtensaElf

        return XtensaElf(machine.isa)

    def external_assembler(self, cpu: str, features: frozenset[str], triple: Triple) -> ExternalAssembler:
        gnu, flags = cpus.gnu_assemblers(cpu, features), cpus.llvm_mc_flags(features)
        return ExternalAssembler(gnu, flags, "binutils-xtensa-lx106 or llvm-22")

    def passes(self) -> list[Pass]:
        return inserted(
            [
                ("machine-licm", Pass("xtensa-veneers", lambda fn, t: call_through_veneers(fn), optional=True)),
                ("shrink-wrap", Pass("xtensa-expand-selects", lambda fn, t: expand_selects(fn))),
                ("shrink-wrap", Pass("xtensa-counters", lambda fn, t: mark_counters(fn), optional=True)),
                ("regalloc", Pass("xtensa-inline-asm", lambda fn, t: prepare_statements(fn))),
                ("regalloc", Pass("xtensa-frame-pointer", lambda fn, t: free_frame_pointer(fn))),
                ("branch-relaxation", Pass("xtensa-islands", lambda fn, t: add_islands(fn))),
                ("branch-relaxation", Pass("xtensa-loops", lambda fn, t: make_loops(fn), optional=True)),
                ("branch-relaxation", Pass("xtensa-narrow", lambda fn, t: narrow_instructions(fn))),
                ("expand-pseudos", Pass("xtensa-narrow-branches", lambda fn, t: narrow_branches(fn))),
                ("expand-pseudos", Pass("xtensa-align-loops", lambda fn, t: align_loops(fn))),
            ]
        )


TARGET: Final = Xtensa(cpus.CPUS, " ".join(cpus.FEATURES), {"fp": "bool"})
