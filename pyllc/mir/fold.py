"""Generic operations on constant lanes."""

from __future__ import annotations

from pyllc.mir import generic as G
from pyllc.mir.arithmetic import PLAIN_RESULTS
from pyllc.mir.code import Operand, Reg
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT


def constant_bits(reg: Reg) -> int | None:
    """All the bits of a constant, whether or not its lanes are equal."""
    inst = reg.made_by(G.CONSTANT)
    return None if inst is None else inst.imm(0)


def lanes_of(bits: int, ty: LLT) -> list[int]:
    return [bits >> (lane * ty.lane_bits) & ty.mask for lane in range(ty.lanes)]


def pack(lanes: list[int], ty: LLT) -> int:
    """The bits of a whole vector, lane 0 lowest."""
    bits = 0
    for value in reversed(lanes):
        bits = bits << ty.lane_bits | value & ty.mask
    return bits


def evaluate(op: Opcode, ty: LLT, args: list[Operand]) -> int | None:
    """The bits of the result, if the operands are constants and `arithmetic` has the operation."""
    operation = PLAIN_RESULTS.get(op)
    if operation is None:
        return None
    source = ty
    columns = []
    for arg in args:
        if isinstance(arg, Reg):
            bits, source = constant_bits(arg), arg.ty
            if bits is None:
                return None
            columns.append(lanes_of(bits, source))
        elif isinstance(arg, int):
            columns.append([arg] * ty.lanes)
    return pack([operation(source.lane_bits, *[column[lane] for column in columns]) for lane in range(ty.lanes)], ty)
