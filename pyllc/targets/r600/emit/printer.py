"""R600 assembly, in llc's format."""

from __future__ import annotations

import struct
from typing import Final

from pyllc.emit.debug.lines import LineTable
from pyllc.emit.printer import Printer
from pyllc.emit.symbols import name_of, quoted
from pyllc.ir import module as ir
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol
from pyllc.mir.types import signed
from pyllc.support.options import Options
from pyllc.targets.r600.emit.data import ConstantPrinter
from pyllc.targets.r600.emit.text import LDS_DWORDS, RESOURCES, SHADER_CONTROL, SWIZZLES
from pyllc.targets.r600.info import kernel_info
from pyllc.targets.r600.memories import LDS
from pyllc.targets.r600.registers import TRANS

SPELLINGS: Final = {"LDS_CMPST_RET": "LDS_CMPST"}


def _relative(reg: Reg) -> str:
    return f"T({reg.unit // 4} + AR.x){reg.name[-2:]}"


def _source(inst: Instr, index: int) -> str:
    arg, words = inst.args[index], inst.args
    relative = f"rel{index}" in words
    if isinstance(arg, Reg):
        text = _relative(arg) if relative else arg.name
    else:
        text = str(arg)
    return "-" * (f"neg{index}" in words) + (f"|{text}|" if f"abs{index}" in words else text) + "+" * relative


def _destination(inst: Instr) -> list[str]:
    name = inst.op.name
    if not inst.defs or name in SPELLINGS:
        return ["AR.x (MASKED)"] * (name == "MOVA_INT")
    text = _relative(inst.dest) + "+" if "relative" in inst.args else inst.dest.name
    if name.startswith("PRED_SET"):
        text = "ExecMask," + ("PredicateBit" if text == "T0.X" else text)
    return [text + " (MASKED)" * ("masked" in inst.args)]


class R600Printer(Printer):
    def __init__(self, module: ir.Module, options: Options) -> None:
        super().__init__(module, options)
        self.comment = ";"
        self.function_alignment = 256
        self.lines = LineTable(module, wanted=False)

    def operand(self, fn: Function, operand: Operand, style: str) -> str:
        if style == "whole" and isinstance(operand, Reg):
            return operand.name[:-2]
        if isinstance(operand, Symbol):
            name = quoted(operand.name) if operand.target is None else name_of(operand.target)
            return f"@{name}{operand.offset:+}" if operand.offset else f"@{name}"
        if style == "literal" and isinstance(operand, int):
            return f"{signed(operand, 32)}({struct.unpack('<f', operand.to_bytes(4, 'little'))[0]:e})"
        return super().operand(fn, operand, style)

    def instruction(self, fn: Function, inst: Instr) -> str:
        op = inst.op
        if op.name == "GROUP_BARRIER":
            return f"\t  {op.name}"
        if "unit" in op.tags:
            operands = _destination(inst) + [_source(inst, index) for index in range(len(op.uses))]
            swizzle = "".join([SWIZZLES[n] for n in range(1, len(SWIZZLES)) if f"bs{n}" in inst.args])
            name = SPELLINGS.get(op.name, op.name)
            return f"\t  {name} {'*' if 'last' in inst.args else ' '} {', '.join(operands)}, {swizzle}".rstrip()
        if op.name == "LITERALS":
            return "\t" + ", ".join([self.operand(fn, arg, "literal") for arg in inst.args])
        text = super().instruction(fn, inst)[1:].replace("\t", " ")
        if op.name.startswith("STORE") and fn.machine.has("cayman"):
            return f"\tMEM_RAT_CACHELESS STORE_DWORD {text.replace('.XYZW', '')}"
        if op.name.startswith("STORE"):
            return f"\tMEM_RAT_CACHELESS STORE_RAW {text}, {int('last' in inst.args)}"
        return f"\t  {text}" if op.loads else f"\t{text}"

    def tables(self, fn: Function) -> dict[str, list[list[str]]]:
        return {"groups": self._groups(fn)}

    def _groups(self, fn: Function) -> list[list[str]]:
        """A row for each group, with a cell for each slot."""
        rows = []
        row = [""] * (4 if fn.machine.has("cayman") else 5)
        for inst in [inst for inst in fn.instrs() if "unit" in inst.op.tags]:
            slot = inst.dest.unit % 4 if inst.defs else 0
            in_trans = len(row) > TRANS and (row[slot] or inst.op.tags["unit"] == "trans")
            row[TRANS if in_trans else slot] = " ".join(self.instruction(fn, inst).replace("*", "").split()).rstrip(",")
            if "last" in inst.args:
                rows.append(row)
                row = [""] * len(row)
        return [["x", "y", "z", "w", "trans"][: len(row)], *rows]

    def before_function(self, fn: Function) -> list[str]:
        info = kernel_info(fn)
        resources = info.gprs | info.stack_entries << 8
        config = [RESOURCES, resources, SHADER_CONTROL, 0, LDS_DWORDS, (info.lds_bytes + 3) // 4]
        return ['\t.section\t.AMDGPU.config,"",@progbits', *[f"\t.long\t{word}" for word in config], "\t.text"]

    def data(self) -> list[str]:
        printer = ConstantPrinter(self.module, self.options)
        for item in self.module.globals.values():
            if item.kind in ("global", "constant") and item.attributes.get("addrspace") != str(LDS):
                printer.item(item)
        return printer.lines
