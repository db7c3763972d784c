"""Xtensa's functions as fragments. `literals` settles what they share."""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING

from pyllc.emit.debug.marks import Marks
from pyllc.emit.debug.target import DebugTarget
from pyllc.emit.emitter import Emitter
from pyllc.ir import module as ir
from pyllc.mc import fragments as F
from pyllc.mc.dialect import PLAIN_NAME
from pyllc.mc.elf.section import ElfSection
from pyllc.mc.expressions import Ref, Term
from pyllc.mc.format import ObjectFormat
from pyllc.mc.kinds import Kind
from pyllc.mir.code import Instr, JumpTable, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.mir.operands import PoolEntry, Symbol
from pyllc.mir.types import signed
from pyllc.targets.xtensa.emit.literals import (
    VENEER_SIZE,
    AmongLiterals,
    Callee,
    FunctionStart,
    Island,
    Linker,
    Literal,
)
from pyllc.targets.xtensa.isel.constraints import number_text, register_text
from pyllc.targets.xtensa.mc.sections import is_in_iram

if TYPE_CHECKING:
    from pyllc.targets.xtensa.emit.cfi import XtensaFrames


class XtensaEmitter(Emitter):
    def __init__(self, module: ir.Module, machine: Machine, format: ObjectFormat) -> None:
        super().__init__(module, machine, format)
        self.frames: XtensaFrames | None = None
        if self.debug is not None:
            from pyllc.targets.xtensa.emit import cfi

            self.frames = cfi.XtensaFrames(format)

    def debug_target(self) -> DebugTarget:
        from pyllc.targets.xtensa.emit.debug import XtensaDebug

        return XtensaDebug()

    def add_marks(self, fn: Function, marks: Marks) -> None:
        if self.frames is not None:
            self.frames.describe(fn, marks)
        super().add_marks(fn, marks)

    def _direct_label(self, function: ir.Global, windowed: bool) -> str:
        """What a direct call names.

        GNU as splits an instruction's operands even inside quotes, and not every linker can relocate `call8`. A label
        that the assembler resolves gets round both.
        """
        name = self.format.name(function)
        if not PLAIN_NAME.fullmatch(name) or (windowed and not function.internal):
            return self.format.label(f"entry{function.number}")
        return name

    def address(self, fn: Function, inst: Instr, operand: Operand, kind: Kind) -> Term:
        if kind.name == "literal":  # Machine IR names it by what it holds.
            return Literal(self.term(fn, operand.value if isinstance(operand, PoolEntry) else operand))
        if isinstance(operand, Symbol) and operand.target is not None:
            direct = self._direct_label(operand.target, inst.op.name == "CALL8")
            return Callee(Ref(self.format.name(operand.target), operand.offset), direct, kind.name == "jump")
        term = self.term(fn, operand)
        if isinstance(operand, Symbol) and isinstance(term, Ref) and kind.name == "call":  # Of the compiler's library.
            return Callee(term, term.name, False)
        return term

    def asm_operand(self, fn: Function, operand: Operand, modifier: str) -> str | None:
        if isinstance(operand, Reg):
            return register_text(operand, modifier)
        if not isinstance(operand, int):
            return super().asm_operand(fn, operand, modifier)
        return number_text(operand, modifier) or super().asm_operand(fn, signed(operand, 32), modifier)

    def instruction(self, fn: Function, inst: Instr) -> F.Fragment:
        return Island() if inst.op.pseudo and inst.op.name == "POOL" else super().instruction(fn, inst)

    def before_function(self, fn: Function) -> list[F.Fragment]:
        section, size = self.format.section(fn.source), max(fn.source.align, 4)
        assert isinstance(section, ElfSection)
        for inst in fn.instrs():
            size += fn.machine.size(inst) + (VENEER_SIZE if "far" in inst.op.tags else 0)
        if self.memory_of(fn.source):
            size += sum([4 * len(table.blocks) for table in fn.tables])
        return [FunctionStart(section, self.format.name(fn.source), size)]

    def memory_of(self, item: ir.Global) -> str:
        return "IRAM" if is_in_iram(item.attributes.get("section")) else ""

    def constants_section(self, fn: Function) -> F.Fragment:
        """In IRAM, jump tables go among the literals. Both are words, which is all that IRAM can load."""
        return AmongLiterals() if self.memory_of(fn.source) else super().constants_section(fn)

    def body(self, fn: Function) -> list[F.Fragment]:
        label = self._direct_label(fn.source, fn.machine.has("windowed"))
        own: list[F.Fragment] = [] if label == self.format.name(fn.source) else [F.Label(label)]
        return own + super().body(fn)

    def own_data(self, fn: Function) -> tuple[list[PoolEntry], list[JumpTable]]:
        """Its pool is among the literals."""
        return [], super().own_data(fn)[1] if fn.tables else []

    def code(self, functions: list[list[F.Fragment]]) -> list[F.Fragment]:
        salt = zlib.crc32(self.module.text.encode(errors="surrogateescape"))
        linker = Linker([function for function in functions if function], f"{salt:x}")
        code = linker.fragments()
        return (
            code if self.frames is None else self.frames.with_table(code, linker.veneers, self.machine.has("windowed"))
        )
