"""Arithmetic on single halves, and rounding to bfloat, where the CPU has them. half.rules selects what this makes."""

from __future__ import annotations

from typing import Final

from pyllc.isel.legality import Legality
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.types import S16, S32, vector

# The operations that one half has an instruction for, and their mnemonics.
HALF_UNARY: Final = {
    G.FNEG: "fneg", G.FABS: "fabs", G.FSQRT: "fsqrt", G.FCEIL: "frintp", G.FFLOOR: "frintm", G.FRINT: "frintx",
    G.FNEARBYINT: "frinti", G.INTRINSIC_TRUNC: "frintz", G.INTRINSIC_ROUND: "frinta", G.INTRINSIC_ROUNDEVEN: "frintn",
}  # fmt: skip
HALF_BINARY: Final = {
    G.FADD: "fadd", G.FSUB: "fsub", G.FMUL: "fmul", G.FDIV: "fdiv", G.FMINNUM: "fminnm", G.FMAXNUM: "fmaxnm",
    G.FMINIMUM: "fmin", G.FMAXIMUM: "fmax",
}  # fmt: skip

LANES_ROUNDED_AT_ONCE: Final = 4


def _in_low_bits(b: Legalizer, inst: Instr) -> Reg:
    """Does the operation on the low bits of words."""
    words: list[Operand] = [b.anyext(x, S32) for x in inst.regs()]
    isa = b.machine.isa
    if inst.op in HALF_UNARY:
        result = b.make(isa["G_HALF_UNARY"], S32, [HALF_UNARY[inst.op], *words])
    elif inst.op in HALF_BINARY:
        result = b.make(isa["G_HALF_BINARY"], S32, [HALF_BINARY[inst.op], *words])
    else:
        result = b.make(isa["G_HALF_FMA"], S32, words)
    return b.trunc(result, S16)


def declare(rules: Legality) -> None:
    rules.on(*HALF_UNARY, *HALF_BINARY, G.FMA).custom(_in_low_bits, S16)


def to_bfloat(b: Builder, x: Reg) -> Reg | None:
    """Rounds a float by `bfcvt`, or a vector of them by `bfcvtn`. None for a vector of some other length."""
    op, lanes = b.machine.isa["G_TO_BFLOAT"], x.ty.lanes
    if not x.ty.vector:
        return b.trunc(b.make(op, S32, [x]), S16)
    if lanes % LANES_ROUNDED_AT_ONCE:
        return None
    groups = [b.subvector(x, first, LANES_ROUNDED_AT_ONCE) for first in range(0, lanes, LANES_ROUNDED_AT_ONCE)]
    return b.join(vector(lanes, 16), [b.make(op, vector(LANES_ROUNDED_AT_ONCE, 16), [group]) for group in groups])
