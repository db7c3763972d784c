"""Folds constants, ids, signs and offsets into their users. Needs selected machine IR; leaves no MOVI, FNEG or FABS.

%1 = MOVI "KC0[2].Y"
%2 = FNEG %0             =>      %3 = ADD "KC0[2].Y", %0, neg1
%3 = ADD %1, %2
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.dce import remove_dead_code
from pyllc.mir.function import Function
from pyllc.mir.types import signed
from pyllc.targets.r600.limits import LARGEST_FETCH_OFFSET, MOST_HALVES, MOST_SOURCES, half_of

# The position of the constant offset among the operands.
FETCH_OFFSET: Final = 1
ARRAY_OFFSET: Final = 2
MODIFIERS: Final = {"FNEG": "neg0", "FABS": "abs0"}  # What makes a MOV do the same.


def fold_operands(fn: Function) -> None:
    move = fn.machine.isa["MOV"]
    instrs = fn.instrs()
    for inst in instrs:
        _fold_operations(fn, inst)
    for inst in instrs:
        if inst.op.name in MODIFIERS:
            inst.add_arg(MODIFIERS[inst.op.name])
            inst.op = move
        if "unit" in inst.op.tags:
            _fold_values(inst)
        elif inst.op.name != "MOVI":
            _copy_values(fn, inst)
    remove_dead_code(fn)
    for inst in fn.instrs():
        if inst.op.name == "MOVI":
            inst.op = move


def _definition(operand: Operand, name: str) -> Instr | None:
    """The instruction that defines an operand, if it has the opcode of this name."""
    inst = operand.inst if isinstance(operand, Reg) else None
    return inst if inst is not None and inst.op.name == name else None


def _value(operand: Operand) -> Operand | None:
    """The number, symbol, locked constant or id that can stand in for a register, if any."""
    source = _definition(operand, "MOVI")
    if source is not None:
        return source.args[0]
    if isinstance(operand, Reg) and operand.undefined:
        return 0
    return None


def _fold_operations(fn: Function, inst: Instr) -> None:
    """Folds in what the instruction can do for free: add to its address, or change the signs of its sources."""
    name = inst.op.name
    if name.startswith("VTX_READ"):
        _fold_offset(inst, FETCH_OFFSET, LARGEST_FETCH_OFFSET)
    elif name.startswith("ARRAY"):
        length = fn.stack[inst.imm(1)].size // 4
        _fold_offset(inst, ARRAY_OFFSET, length - 1)
    elif "float" in inst.op.tags:
        for index in range(len(inst.op.uses)):
            _fold_sign(inst, index)


def _fold_offset(inst: Instr, position: int, largest: int) -> None:
    step = _definition(inst.args[0], "ADD_INT")
    if step is None:
        return
    offset = _value(step.args[1])
    if isinstance(offset, int) and 0 <= signed(offset, 32) <= largest:
        inst.set_arg(0, step.args[0])
        inst.args[position] = offset


def _fold_sign(inst: Instr, index: int) -> None:
    negated = False
    while (source := _definition(inst.args[index], "FNEG")) is not None:
        negated = not negated
        inst.set_arg(index, source.args[0])
    if negated:
        inst.add_arg(f"neg{index}")
    source = _definition(inst.args[index], "FABS")
    if source is not None and len(inst.op.uses) < MOST_SOURCES:
        inst.set_arg(index, source.args[0])
        inst.add_arg(f"abs{index}")


def _fold_values(inst: Instr) -> None:
    """An ALU operation takes any value as a source, but no more locked constants than one group can read."""
    halves: set[str] = set()
    for index, operand in enumerate(inst.args):
        value = _value(operand)
        if isinstance(value, str):
            halves.add(half_of(value))
            if len(halves) > MOST_HALVES:
                continue
        if value is not None:
            inst.set_arg(index, value)


def _copy_values(fn: Function, inst: Instr) -> None:
    """Any other instruction needs registers. Each value gets into one just before it is needed."""
    is_phi = inst.op is G.PHI
    for index, operand in enumerate(inst.args):
        value = _value(operand)
        if value is None or not isinstance(operand, Reg) or (is_phi and operand.undefined):
            continue
        block = inst.label(index + 1) if is_phi else inst.block
        copy = Instr(fn.machine.isa["MOV"], [fn.new_like(operand)], [value], block)
        block.insert(copy, block.first_terminator() if is_phi else inst)
        inst.set_arg(index, copy.dest)
