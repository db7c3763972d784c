"""R600's kernels as fragments."""

from __future__ import annotations

from typing import Final

from pyllc.emit.emitter import Emitter
from pyllc.ir import module as ir
from pyllc.mc import fragments as F
from pyllc.mc.elf.format import ElfFormat
from pyllc.mc.elf.section import TEXT, ElfSection
from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.targets.r600.emit.data import ConstantEmitter
from pyllc.targets.r600.emit.instructions import alu, fetch, flow
from pyllc.targets.r600.gpus import gpu_with
from pyllc.targets.r600.info import kernel_info
from pyllc.targets.r600.mc.fragments import ClauseStart, Literals, Operation
from pyllc.targets.r600.mc.instructions import LDS_DWORDS, RESOURCES, SHADER_CONTROL
from pyllc.targets.r600.memories import LDS
from pyllc.targets.r600.registers import TRANS

CLAUSES: Final = {"ALU_CLAUSE": "ALU", "FETCH_CLAUSE": "Fetch"}
CONFIG: Final = ElfSection(".AMDGPU.config", "")


class R600Emitter(Emitter):
    def __init__(self, module: ir.Module, machine: Machine) -> None:
        super().__init__(module, machine, ElfFormat(module, machine.options))
        self.function_alignment = 256

    def instruction(self, fn: Function, inst: Instr) -> F.Fragment:
        op, gpu = inst.op, gpu_with(fn.machine.features)
        note = inst.origin if self.options.explain else ""
        if "unit" in op.tags:
            return Operation(alu(inst), gpu, note)
        if op.name == "LITERALS":
            return Literals([self.term(fn, arg) for arg in inst.args], self.forms.dialect)
        if op.name in CLAUSES:
            return ClauseStart(CLAUSES[op.name], inst.imm(0))
        return Operation(fetch(inst) if op.loads else flow(inst, gpu), gpu, note)

    def tables(self, fn: Function) -> dict[str, list[list[str]]]:
        return {"groups": _groups(fn)}

    def before_function(self, fn: Function) -> list[F.Fragment]:
        info = kernel_info(fn)
        resources = info.gprs | info.stack_entries << 8
        config = [RESOURCES, resources, SHADER_CONTROL, 0, LDS_DWORDS, (info.lds_bytes + 3) // 4]
        return [CONFIG, *[F.Value(4, word) for word in config], TEXT]

    def data(self) -> list[F.Fragment]:
        emitter = ConstantEmitter(self.module, self.format)
        for item in self.module.globals.values():
            if item.kind in ("global", "constant") and item.attributes.get("addrspace") != str(LDS):
                emitter.item(item)
        return emitter.out


def _groups(fn: Function) -> list[list[str]]:
    """A row for each group, with a cell for each slot."""
    rows = []
    row = [""] * (4 if fn.machine.has("cayman") else 5)
    for inst in [inst for inst in fn.instrs() if "unit" in inst.op.tags]:
        slot = inst.dest.unit % 4 if inst.defs else 0
        in_trans = len(row) > TRANS and (row[slot] or inst.op.tags["unit"] == "trans")
        row[TRANS if in_trans else slot] = " ".join(alu(inst).text.replace("*", "").split()).rstrip(",")
        if "last" in inst.args:
            rows.append(row)
            row = [""] * len(row)
    return [["x", "y", "z", "w", "trans"][: len(row)], *rows]
