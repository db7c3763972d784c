"""Xtensa assembly, in what GNU as and llvm-mc have in common."""

from __future__ import annotations

from pyllc.emit.printer import Printer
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
        if inst.op.name == "POOL":
            return self._pool(fn, f"{fn.source.number}.{inst.block.number}", inst)
        return super().instruction(fn, inst)

    def _pool(self, fn: Function, name: str, start: Instr | None) -> str:
        size, counting = max(fn.source.align, 4), start is None
        for inst in fn.instrs():
            if inst.op.name == "POOL":
                counting = inst is start
            elif counting:
                size += fn.machine.size(inst) + 4 * inst.op.syntax.startswith("l32r")
                size += VENEER_SIZE * ("far" in inst.op.tags)
        return mark("pool", self.text_section(fn), name, size)

    def before_function(self, fn: Function) -> list[str]:
        return [self._pool(fn, name_of(fn.source), None)]

    def body(self, fn: Function) -> list[str]:
        aliased = fn.machine.has("windowed") and not fn.source.internal
        return [f"{_local_label(fn.source)}:"] * aliased + super().body(fn)

    def file(self, functions: list[str]) -> str:
        return super().file(Linker(functions).texts())
