"""Generic operations on constant lanes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Operand, Reg
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, ones, signed, trailing_zeros


def _quotient(a: int, b: int, bits: int) -> int:
    """Signed division, which rounds towards zero."""
    a, b = signed(a, bits), signed(b, bits)
    return (abs(a) // abs(b) if b else 0) * (1 if (a < 0) == (b < 0) else -1)


# Operands are unsigned and have `n` bits; the caller cuts the result to size. A shift by `n` or more goes
# all the way, and a division by zero gives 0.
BINARY: Final[dict[Opcode, Callable[[int, int, int], int]]] = {
    G.ADD: lambda a, b, n: a + b,
    G.PTR_ADD: lambda a, b, n: a + b,
    G.SUB: lambda a, b, n: a - b,
    G.MUL: lambda a, b, n: a * b,
    G.AND: lambda a, b, n: a & b,
    G.OR: lambda a, b, n: a | b,
    G.XOR: lambda a, b, n: a ^ b,
    G.SHL: lambda a, b, n: a << b if b < n else 0,
    G.LSHR: lambda a, b, n: a >> b if b < n else 0,
    G.ASHR: lambda a, b, n: signed(a, n) >> min(b, n),
    G.UDIV: lambda a, b, n: a // b if b else 0,
    G.UREM: lambda a, b, n: a % b if b else 0,
    G.SDIV: _quotient,
    G.SREM: lambda a, b, n: a - b * _quotient(a, b, n),
    G.UMULH: lambda a, b, n: a * b >> n,
    G.SMULH: lambda a, b, n: signed(a, n) * signed(b, n) >> n,
    G.UMIN: lambda a, b, n: min(a, b),
    G.UMAX: lambda a, b, n: max(a, b),
    G.SMIN: lambda a, b, n: min(signed(a, n), signed(b, n)),
    G.SMAX: lambda a, b, n: max(signed(a, n), signed(b, n)),
}
UNARY: Final[dict[Opcode, Callable[[int, int], int]]] = {
    G.ZEXT: lambda a, n: a,
    G.ANYEXT: lambda a, n: a,
    G.TRUNC: lambda a, n: a,
    G.PTRTOINT: lambda a, n: a,
    G.INTTOPTR: lambda a, n: a,
    G.FREEZE: lambda a, n: a,
    G.SEXT: lambda a, n: signed(a, n),
    G.ABS: lambda a, n: abs(signed(a, n)),
    G.CTLZ: lambda a, n: n - a.bit_length(),
    G.CTTZ: lambda a, n: trailing_zeros(a | 1 << n),
    G.CTPOP: lambda a, n: a.bit_count(),
    G.FNEG: lambda a, n: a ^ 1 << (n - 1),
    G.FABS: lambda a, n: a & ones(n - 1),
}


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
    """The bits of the result, if the operands are constants and the operation is one of the tables'."""
    first, last = args[0], args[-1]
    if not isinstance(first, Reg) or not isinstance(last, Reg):
        return None
    a, b, source = constant_bits(first), constant_bits(last), first.ty
    if a is None or b is None:
        return None
    unary, binary = UNARY.get(op), BINARY.get(op)
    if unary is not None:
        return pack([unary(lane, source.lane_bits) for lane in lanes_of(a, source)], ty)
    if binary is not None:
        pairs = zip(lanes_of(a, source), lanes_of(b, source), strict=True)
        return pack([binary(x, y, source.lane_bits) for x, y in pairs], ty)
    return None
