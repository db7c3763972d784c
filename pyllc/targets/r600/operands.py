"""Folds constants, ids, signs and offsets into their users, then leaves SSA form. Needs selected machine IR."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.regalloc.coalesce import coalesce
from pyllc.codegen.regalloc.intervals import Interval
from pyllc.codegen.regalloc.liveness import Liveness
from pyllc.codegen.regalloc.prepare import leave_ssa
from pyllc.mir import generic as G
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.code import Instr, Reg
from pyllc.mir.dce import remove_dead_code
from pyllc.mir.function import Function
from pyllc.mir.stages import FRAMED
from pyllc.mir.types import signed

FETCH_REACH: Final = 1 << 16


def half_of(constant: str) -> str:
    """The pair of channels that `KC0[2].Y` is read with; a group reads two such."""
    return constant[:-1] + ("X" if constant[-1] in "XY" else "Z")


def _maker(operand: object, name: str) -> Instr | None:
    inst = operand.inst if isinstance(operand, Reg) else None
    return inst if inst is not None and inst.op.name == name else None


def _value(operand: object) -> object:
    """What can stand in for a register, if anything."""
    source = _maker(operand, "MOVI")
    return source.args[0] if source is not None else 0 if isinstance(operand, Reg) and operand.undefined else None


def fold_operands(fn: Function) -> None:
    instrs = fn.instrs()
    for inst in instrs:
        name = inst.op.name
        if name.startswith("VTX_READ"):
            _fold_offset(inst, 1, FETCH_REACH)
        elif name.startswith("ARRAY"):
            _fold_offset(inst, 2, fn.stack[inst.imm(1)].size // 4)
        elif "float" in inst.op.tags:
            for index in range(len(inst.op.uses)):
                _fold_sign(inst, index)
    for inst in instrs:
        if inst.op.name in ("FNEG", "FABS"):
            inst.add_arg("neg0" if inst.op.name == "FNEG" else "abs0")
            inst.op = fn.machine.isa["MOV"]
        if "unit" in inst.op.tags:
            _fold_values(inst)
        elif inst.op.name != "MOVI":
            _copy_values(fn, inst)
    remove_dead_code(fn)
    for inst in fn.instrs():
        if inst.op.name == "MOVI":
            inst.op = fn.machine.isa["MOV"]


def _fold_offset(inst: Instr, position: int, limit: int) -> None:
    step = _maker(inst.args[0], "ADD_INT")
    offset = None if step is None else _value(step.args[1])
    if step is not None and isinstance(offset, int) and 0 <= signed(offset, 32) < limit:
        inst.set_arg(0, step.args[0])
        inst.args[position] = offset


def _fold_sign(inst: Instr, index: int) -> None:
    negated = False
    while (source := _maker(inst.args[index], "FNEG")) is not None:
        negated = not negated
        inst.set_arg(index, source.args[0])
    if negated:
        inst.add_arg(f"neg{index}")
    if len(inst.op.uses) < 3 and (source := _maker(inst.args[index], "FABS")) is not None:
        inst.set_arg(index, source.args[0])
        inst.add_arg(f"abs{index}")


def _fold_values(inst: Instr) -> None:
    halves: set[str] = set()
    for index, operand in enumerate(inst.args):
        value = _value(operand)
        if isinstance(value, str):
            halves.add(half_of(value))
        if value is not None and not (isinstance(value, str) and len(halves) > 2):
            inst.set_arg(index, value)


def _copy_values(fn: Function, inst: Instr) -> None:
    """What must be in a register gets there just before it is needed."""
    for index, operand in enumerate(inst.args):
        value = _value(operand)
        if value is not None and isinstance(operand, Reg) and not (inst.op is G.PHI and operand.undefined):
            block = inst.label(index + 1) if inst.op is G.PHI else inst.block
            copy = Instr(fn.machine.isa["MOV"], [fn.new_like(operand)], [value], block)
            inst.set_arg(index, block.insert(copy, block.first_terminator() if inst.op is G.PHI else inst).dest)


def make_variables(fn: Function) -> None:
    """Each web of copies becomes one register with several definitions; the copies that remain are MOVs."""
    order = ControlFlow(fn).order
    leave_ssa(fn)
    live = Liveness(fn, order)
    coalesce(live)
    names: dict[Interval, Reg] = {}
    for inst in fn.instrs():
        inst.defs = [names.setdefault(live.web(reg), reg) for reg in inst.defs]
        inst.args = [names.setdefault(live.web(arg), arg) if isinstance(arg, Reg) else arg for arg in inst.args]
        if inst.op is G.IMPLICIT_DEF or (inst.op is G.COPY and inst.dest is inst.args[0]):
            inst.erase()
        elif inst.op is G.COPY:
            inst.op, inst.flags = fn.machine.isa["MOV"], 0
    for inst in fn.instrs():
        for reg in inst.defs:
            reg.inst = inst
    fn.stage, fn.facts["variables"] = FRAMED, 1
