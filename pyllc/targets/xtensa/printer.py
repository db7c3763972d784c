"""Xtensa assembly, in what GNU as and llvm-mc have in common."""

from __future__ import annotations

from pyllc.emit.printer import Printer
from pyllc.emit.sections import section
from pyllc.emit.symbols import name_of
from pyllc.ir import module as ir
from pyllc.mir.code import Instr, Reg, Symbol
from pyllc.mir.function import Function
from pyllc.mir.types import signed
from pyllc.targets.xtensa.literals import VENEER_SIZE, Linker, mark


def _local_label(function: ir.Global) -> str:
    """Not every linker can relocate `call8`, so it names a label that the assembler resolves."""
    return name_of(function) if function.internal else f".Lentry{function.number}"


class XtensaPrinter(Printer):
    def operand(self, fn: Function, operand: object, style: str) -> str:
        text = super().operand(fn, signed(operand, 32) if isinstance(operand, int) else operand, "")
        if style == "literal" or style == "tpoff":
            return mark("literal", text + "@TPOFF" * (style == "tpoff"))
        if isinstance(operand, Symbol) and operand.target is not None and style:
            return mark(style.rstrip("08"), text, _local_label(operand.target) if style == "call8" else text)
        return text

    def asm_operand(self, fn: Function, operand: object, modifier: str) -> str | None:
        if modifier == "m" and isinstance(operand, Reg):
            return f"{operand.name}, 0"
        return super().asm_operand(fn, operand, modifier)

    def instruction(self, fn: Function, inst: Instr) -> str:
        return mark("island", "") if inst.op.name == "POOL" else super().instruction(fn, inst)

    def before_function(self, fn: Function) -> list[str]:
        source, size = fn.source, max(fn.source.align, 4)
        for inst in fn.instrs():
            size += fn.machine.size(inst) + VENEER_SIZE * ("far" in inst.op.tags)
        # GNU as pairs `.text.x` with `.literal.x`, and any other name with that name and `.literal`.
        own = source.attributes.get("section")
        named = own and (f".literal{own[5:]}" if own.partition(".text")[0] == "" else f"{own}.literal")
        holder = ir.Global(source.name, source.kind, ir.Attributes({**source.attributes.words, "section": named}))
        holder.number = source.number
        literals = section(self.module, holder, ".literal", self.options.function_sections)
        return [mark("function", super().before_function(fn)[0], literals, name_of(source), size)]

    def body(self, fn: Function) -> list[str]:
        aliased = fn.machine.has("windowed") and not fn.source.internal
        return [f"{_local_label(fn.source)}:"] * aliased + super().body(fn)

    def link(self, functions: list[str]) -> list[str]:
        return Linker(functions).texts()
