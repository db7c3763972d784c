"""What AArch64's ELF files have that its Mach-O files do not."""

from __future__ import annotations

from pyllc.ir import module as ir
from pyllc.mc import fragments as F
from pyllc.mc.elf.format import ElfFormat
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.targets.aarch64.emit.emitter import AArch64Emitter
from pyllc.targets.aarch64.emit.notes import property_note, variant_conventions
from pyllc.targets.aarch64.emulated_tls import replace_variables
from pyllc.targets.aarch64.machine import platform_of


class ElfEmitter(AArch64Emitter):
    def __init__(self, module: ir.Module, machine: Machine) -> None:
        super().__init__(module, machine, ElfFormat(module, machine.options))
        if self.wants_apple_neon(by_default=False):
            from pyllc.targets.aarch64.mc.apple import Spelling

            self.forms = Spelling(machine.isa, machine.isa.dialect, True)

    def constants_section(self, fn: Function) -> F.Fragment:
        """In the large code model, only the function's own section is sure to be in reach."""
        return self.format.section(fn.source) if self.options.code_model == "large" else super().constants_section(fn)

    def data(self) -> list[F.Fragment]:
        if platform_of(self.machine).emulates_tls:
            replace_variables(self.module)
        return super().data()

    def footer(self) -> list[F.Fragment]:
        return [*variant_conventions(self.module, self.format), *property_note(self.module), *super().footer()]
