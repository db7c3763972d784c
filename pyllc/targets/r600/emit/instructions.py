"""The instructions of a finished kernel, from its machine IR."""

from __future__ import annotations

from pyllc.mir.code import Instr, Operand, Reg
from pyllc.targets.r600.gpus import Gpu
from pyllc.targets.r600.mc.codes import LDS_CODES
from pyllc.targets.r600.mc.instructions import SWIZZLES, Alu, AsmOperand, Fetch, Flow, operand_named


def _operand(operand: Operand, relative: bool = False) -> AsmOperand:
    named = operand_named(operand.name if isinstance(operand, Reg) else str(operand))
    return AsmOperand("relative", named.index, named.channel) if relative else named


def _destination(inst: Instr) -> AsmOperand | None:
    if inst.op.name == "MOVA_INT":
        return operand_named("AR.x")
    if not inst.defs or inst.op.name in LDS_CODES:
        return None
    if inst.op.name.startswith("PRED_SET") and inst.dest.unit == 0:
        return operand_named("PredicateBit")  # As llc calls the register that is encoded as 0.
    return _operand(inst.dest, "relative" in inst.args)


def alu(inst: Instr) -> Alu:
    name, count = inst.op.name, len(inst.op.uses)
    words = inst.args[count:]
    sources = [
        _operand(inst.args[n], f"rel{n}" in words).modified(f"neg{n}" in words, f"abs{n}" in words)
        for n in range(count)
    ]
    made = Alu(name, _destination(inst), sources)
    made.last = "last" in words or name == "GROUP_BARRIER"
    made.masked = "masked" in words or name == "MOVA_INT"
    made.sets_mask = name.startswith("PRED_SET")
    made.swizzle = sum([n for n in range(len(SWIZZLES)) if f"bs{n}" in words])
    return made


def fetch(inst: Instr) -> Fetch:
    size = int(inst.op.name.removeprefix("VTX_READ_")) // 8
    return Fetch(size, [_operand(reg) for reg in inst.defs], _operand(inst.reg(0)), inst.imm(1), inst.imm(2))


def _lock(word: str) -> range:
    """From a word such as `CB0:0-32`."""
    start, _, stop = word.removeprefix("CB0:").partition("-")
    return range(int(start), int(stop)) if word else range(0)


def _write(inst: Instr, gpu: Gpu) -> Flow:
    name = inst.op.name.removesuffix("_ZW")
    if name.startswith("STORE"):
        name = "STORE_DWORD" if gpu.cayman else "STORE_RAW"
    made = Flow(name)
    address, *data = [_operand(reg) for reg in inst.regs()]
    made.address, made.data = address, data
    made.ends = "last" in inst.args and not gpu.cayman
    return made


def flow(inst: Instr, gpu: Gpu) -> Flow:
    """Machine IR has a clause's count as the hardware does, which is one less."""
    name = inst.op.name
    if "at" in inst.op.tags:
        return _write(inst, gpu)
    if name == "CF_ALU":
        made = Flow(inst.word(0), inst.imm(2), inst.imm(1) + 1)
        made.locks = {"KC0": _lock(inst.word(3)), "KC1": _lock(inst.word(4))}
        return made
    if name == "CF_TEX":
        return Flow("TEX", inst.imm(1), inst.imm(0) + 1)
    if not inst.args:
        return Flow(name)
    return Flow(name.removeprefix("CF_"), inst.imm(0), pops=inst.imm(1) if len(inst.args) > 1 else 0)
