"""AArch64 assembly, for GNU as and llvm-mc."""

from __future__ import annotations

import struct

from pyllc.emit.printer import Printer
from pyllc.ir.module import Module
from pyllc.mir.code import Instr, JumpTable, Reg
from pyllc.mir.function import Function
from pyllc.mir.types import signed
from pyllc.options import Options
from pyllc.targets.aarch64.immediates import move_steps
from pyllc.targets.aarch64.tables import table_lines


class AArch64Printer(Printer):
    def __init__(self, module: Module, options: Options) -> None:
        super().__init__(module, options)
        self.comment = "//"

    def operand(self, fn: Function, operand: object, style: str) -> str:
        """A register's style is the letter of the view to print."""
        if not style or style == "hex":
            return super().operand(fn, operand, style)
        if isinstance(operand, Reg):
            return style + operand.name[1:]
        if not isinstance(operand, int):
            return f", :lo12:{super().operand(fn, operand, '')}"
        if style == "arithmetic":
            return f"#{operand}" if operand < 1 << 12 else f"#{operand >> 12}, lsl #12"
        if style.startswith("float"):
            code = {"float16": ">e", "float32": ">f", "float64": ">d"}[style]
            return f"{struct.unpack(code, operand.to_bytes(struct.calcsize(code), 'big'))[0]:.8f}"
        return f"{', #' if style == 'offset' else ', lsl #' if style == 'scale' else ' #'}{operand}" if operand else ""

    def instruction(self, fn: Function, inst: Instr) -> str:
        if "constant" not in inst.op.tags:
            return super().instruction(fn, inst)
        bits, name = int(inst.op.tags["constant"]), inst.dest.name
        value = inst.imm(0) % (1 << bits)
        if not value >> 32:
            bits, name = 32, "w" + name[1:]
        (first, _), *rest = move_steps(value, bits)
        lines = [f"\tmov\t{name}, #{signed(first, bits)}"]
        return "\n".join(lines + [f"\tmovk\t{name}, #{piece}, lsl #{shift}" for piece, shift in rest])

    def jump_table(self, fn: Function, table: JumpTable) -> list[str]:
        return table_lines(fn, table, self.label)
