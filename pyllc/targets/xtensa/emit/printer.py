"""Xtensa assembly, in what GNU as and llvm-mc have in common."""

from __future__ import annotations

from typing import Final

from pyllc.emit.printer import Printer
from pyllc.emit.sections import section_name
from pyllc.emit.symbols import name_of, quoted
from pyllc.ir import module as ir
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol
from pyllc.mir.types import signed
from pyllc.targets.xtensa.emit.literals import VENEER_SIZE, Linker, escaped, literal_section, mark
from pyllc.targets.xtensa.isel.constraints import number_text, register_text

DIRECT_STYLES: Final = {"call0": "call", "call8": "call", "jump": "jump"}  # The kind of mark for each.


def _direct_label(function: ir.Global, windowed: bool) -> str:
    """What a direct call names.

    GNU as splits an instruction's operands even inside quotes, and not every linker can relocate `call8`. A label
    that the assembler resolves gets round both.
    """
    name = name_of(function)
    if name.startswith('"') or (windowed and not function.internal):
        return f".Lentry{function.number}"
    return name


class XtensaPrinter(Printer):
    def operand(self, fn: Function, operand: Operand, style: str) -> str:
        text = super().operand(fn, signed(operand, 32) if isinstance(operand, int) else operand, "")
        if style == "literal" or style == "tpoff":
            return mark("literal", text + "@TPOFF" * (style == "tpoff"))
        if isinstance(operand, Symbol) and operand.target is not None and style:
            return mark(DIRECT_STYLES[style], text, _direct_label(operand.target, style == "call8"))
        return text

    def asm_operand(self, fn: Function, operand: Operand, modifier: str) -> str | None:
        if isinstance(operand, Reg):
            return register_text(operand, modifier)
        own = number_text(operand, modifier) if isinstance(operand, int) else None
        return own or super().asm_operand(fn, operand, modifier)

    def instruction(self, fn: Function, inst: Instr) -> str:
        if inst.op.name == "POOL":
            return mark("island", "")
        text = super().instruction(fn, inst)
        return escaped(text) if inst.op.inline else text

    def before_function(self, fn: Function) -> list[str]:
        source, size = fn.source, max(fn.source.align, 4)
        for inst in fn.instrs():
            size += fn.machine.size(inst) + VENEER_SIZE * ("far" in inst.op.tags)
        text = super().before_function(fn)[0]
        return [mark("function", text, self._literal_directive(source, text), name_of(source), size)]

    def _literal_directive(self, source: ir.Function, text: str) -> str:
        """The literals' section has the flags and the group of the code's, whose directive is `text`."""
        name = section_name(self.module, source, ".text", self.options.function_sections)
        flags = ',"ax",@progbits' if text == "\t.text" else text.removeprefix(f"\t.section\t{quoted(name)}")
        literals = literal_section(name, source.attributes.get("comdat"))
        return f"\t.section\t{quoted(literals)}{flags}"

    def body(self, fn: Function) -> list[str]:
        label = _direct_label(fn.source, fn.machine.has("windowed"))
        own = [] if label == name_of(fn.source) else [f"{label}:"]
        return own + super().body(fn)

    def code(self, functions: list[str]) -> str:
        return "".join(Linker(functions).texts())
