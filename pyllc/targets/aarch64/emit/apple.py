"""What AArch64's Mach-O files have that its ELF files do not."""

from __future__ import annotations

from pyllc.emit.data import DataEmitter
from pyllc.emit.debug.target import DebugTarget
from pyllc.ir import module as ir
from pyllc.mc.expressions import Term
from pyllc.mc.kinds import Kind
from pyllc.mc.macho.format import MachOFormat
from pyllc.mir.code import Instr, Operand
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.targets.aarch64.emit.debug import AppleDebug
from pyllc.targets.aarch64.emit.emitter import AArch64Emitter
from pyllc.targets.aarch64.emit.resolvers import indirect_function
from pyllc.targets.aarch64.mc.apple import APPLE_DIALECT, Spelling


class AppleData(DataEmitter):
    def item(self, item: ir.Global) -> None:
        if item.kind == "ifunc" and item.value is not None:
            self.out += indirect_function(item, self.expression(item.value), self.format)
        else:
            super().item(item)


class AppleEmitter(AArch64Emitter):
    def __init__(self, module: ir.Module, machine: Machine) -> None:
        super().__init__(module, machine, MachOFormat(module, machine.triple))
        self.forms = Spelling(machine.isa, APPLE_DIALECT, self.wants_apple_neon(by_default=True))

    def debug_target(self) -> DebugTarget:
        return AppleDebug()

    def address(self, fn: Function, inst: Instr, operand: Operand, kind: Kind) -> Term:
        """Here even the page of a symbol has a modifier."""
        if kind.name == "page":
            return self.term(fn, operand, "pg_hi21")
        return super().address(fn, inst, operand, kind)

    def data_emitter(self) -> DataEmitter:
        return AppleData(self.module, self.format)
