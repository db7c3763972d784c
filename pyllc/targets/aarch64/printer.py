"""AArch64 assembly, for GNU as and llvm-mc."""

from __future__ import annotations

from typing import Final

from pyllc.emit.exceptions import ExceptionTable, needs_unwinding, personality_pointers
from pyllc.emit.printer import Printer
from pyllc.ir.module import Module
from pyllc.mir.code import Instr, JumpTable, Reg
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.mir.types import signed
from pyllc.targets.aarch64.immediates import float_text, move_steps, vector_steps
from pyllc.targets.aarch64.protection import property_note, uses_key_b
from pyllc.targets.aarch64.registers import GPR
from pyllc.targets.aarch64.tables import table_lines

EXTENSIONS: Final = ("crc", "aes", "sha2", "lse", "dotprod")


class AArch64Printer(Printer):
    def __init__(self, module: Module, machine: Machine) -> None:
        super().__init__(module, machine.options)
        self.comment = "//"
        self.exceptions: ExceptionTable | None = None
        self.lanes = ""

    def operand(self, fn: Function, operand: object, style: str) -> str:
        """A register's style is the letter of a view (`w`), an arrangement (`4s`) or a kind of lane (`vs`)."""
        if not style or style == "hex":
            return super().operand(fn, operand, style)
        if isinstance(operand, Reg):
            if len(style) == 1:
                return style + operand.name[1:]
            suffix = (self.lanes if style == "lanes" else style).lstrip("v")
            return ", ".join([f"v{operand.unit + n}.{suffix}" for n in range(operand.regclass.width)])
        if not isinstance(operand, int):
            return f", :lo12:{super().operand(fn, operand, '')}"
        if style == "arithmetic":
            return f"#{operand}" if operand < 1 << 12 else f"#{operand >> 12}, lsl #12"
        if style.startswith("float"):
            return float_text(operand, int(style[5:]))
        return f"{', #' if style == 'offset' else ', lsl #' if style == 'scale' else ' #'}{operand}" if operand else ""

    def asm_operand(self, fn: Function, operand: object, modifier: str) -> str | None:
        if not isinstance(operand, Reg):
            if modifier in ("w", "x"):
                return f"{modifier}zr" if operand == 0 else super().asm_operand(fn, operand, "")
            return super().asm_operand(fn, operand, modifier)
        if modifier in ("m", "a"):
            return f"[x{operand.unit}]"
        views = "xw" if operand.bank is GPR else "vbhsdq"
        return (
            None
            if modifier not in views
            else operand.name
            if operand.name == "sp"
            else f"{modifier or views[0]}{operand.unit}"
        )

    def instruction(self, fn: Function, inst: Instr) -> str:
        op = inst.op
        if "constant" in op.tags:
            return _move(inst.dest.name, inst.imm(0), int(op.tags["constant"]))
        if "vector" in op.tags:
            steps = vector_steps(inst.imm(0), int(op.tags["vector"]))
            return "\n".join(["\t" + step.format(f"v{inst.dest.unit}") for step in steps])
        if "lanes" in op.tags:
            self.lanes = inst.word(int(op.tags["lanes"]))
        text, pad = super().instruction(fn, inst), inst.target if op.call else None
        return text if pad is None or self.exceptions is None else self.exceptions.site(pad, text)

    def before_function(self, fn: Function) -> list[str]:
        """GNU as takes only the instructions of the extensions that it has been told of."""
        extensions = [f"\t.arch_extension {name}" for name in EXTENSIONS if fn.machine.has(name)]
        return super().before_function(fn) + ["\t.arch armv8.2-a"] * fn.machine.has("dotprod") + extensions

    def body(self, fn: Function) -> list[str]:
        table = self.exceptions = ExceptionTable(fn) if any([block.pad is not None for block in fn.blocks]) else None
        if not needs_unwinding(fn):
            return super().body(fn)
        start = ["\t.cfi_startproc"] + ["\t.cfi_b_key_frame"] * uses_key_b(fn)
        start += [] if table is None else [*table.directives(), f"{table.name}_0:"]
        return [*start, *super().body(fn), "\t.cfi_endproc"]

    def after_function(self, fn: Function) -> list[str]:
        return super().after_function(fn) + ([] if self.exceptions is None else self.exceptions.lines(self.label))

    def jump_table(self, fn: Function, table: JumpTable) -> list[str]:
        return table_lines(fn, table, self.label)

    def footer(self) -> list[str]:
        return [*personality_pointers(self.module), *property_note(self.module), *super().footer()]


def _move(name: str, value: int, bits: int) -> str:
    value %= 1 << bits
    if not value >> 32:
        bits, name = 32, "w" + name[1:]
    (first, _), *rest = move_steps(value, bits)
    lines = [f"\tmov\t{name}, #{signed(first, bits)}"]
    return "\n".join(lines + [f"\tmovk\t{name}, #{piece}, lsl #{shift}" for piece, shift in rest])
