"""Expands integer division, for which there is no instruction."""

from __future__ import annotations

from typing import Final

from pyllc.isel.legalize import lower, narrow
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.analysis.knownbits import possible_bits
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S32
from pyllc.targets.r600.isel.floats import real, scaled

SHORT_BITS: Final = 16  # Floats divide numbers of this width with bits to spare.
RECIPROCAL_SCALE: Final = 2.0**32 - 512  # Just under 2^32, so that a rounded reciprocal is never too large.
CORRECTIONS: Final = 2  # After one Newton step, the quotient is at most this much too small.


def _float_reciprocal(b: Legalizer, y: Reg) -> Reg:
    return b.target("RECIP_IEEE", [b.make(G.UITOFP, S32, [y])])


def _short_division(b: Legalizer, x: Reg, y: Reg) -> tuple[Reg, Reg]:
    """The quotient and the remainder by floats: (x + 0.5) * (1 / y), truncated."""
    dividend = b.binary(G.FADD, b.make(G.UITOFP, S32, [x]), real(b, 0.5))
    quotient = b.make(G.FPTOSI, S32, [b.binary(G.FMUL, dividend, _float_reciprocal(b, y))])
    return quotient, b.sub(x, b.target("MUL_UINT24", [quotient, y]))


def _unsigned_division(b: Legalizer, x: Reg, y: Reg) -> tuple[Reg, Reg]:
    """The quotient and the remainder, after Rodeheffer: estimate 2^32 / y, take one Newton step, multiply, correct."""
    if (possible_bits(x, b.machine) | possible_bits(y, b.machine)) >> SHORT_BITS == 0:
        return _short_division(b, x, y)
    if b.machine.has("cayman"):  # It has no RECIP_UINT.
        inverse = b.make(G.FPTOUI, S32, [scaled(b, _float_reciprocal(b, y), RECIPROCAL_SCALE)])
    else:
        inverse = b.target("RECIP_UINT", [y])
    error = b.mul(b.neg(y), inverse)
    inverse = b.add(inverse, b.binary(G.UMULH, inverse, error))
    quotient = b.binary(G.UMULH, x, inverse)
    remainder = b.sub(x, b.mul(quotient, y))
    for _ in range(CORRECTIONS):
        too_small = b.sext(b.icmp("uge", remainder, y), S32)  # -1 or 0.
        quotient = b.sub(quotient, too_small)
        remainder = b.binary(G.UMIN, remainder, b.sub(remainder, y))
    return quotient, remainder


def divide(b: Legalizer, i: Instr) -> Reg | None:
    """A division or a remainder of 32 bits. A signed one divides the magnitudes, and puts the sign back."""
    x, y = i.reg(0), i.reg(1)
    if i.op is G.UDIV or i.op is G.UREM:
        quotient, remainder = _unsigned_division(b, x, y)
        return remainder if i.op is G.UREM else quotient
    sign = b.sign_mask(x if i.op is G.SREM else b.xor(x, y))
    quotient, remainder = _unsigned_division(b, b.unary(G.ABS, x), b.unary(G.ABS, y))
    magnitude = remainder if i.op is G.SREM else quotient
    return b.sub(b.xor(magnitude, sign), sign)


def divide_wide(b: Legalizer, i: Instr) -> Reg | None:
    """One of 64 bits."""
    return narrow.narrower_division(b, i) or lower.division_loop(b, i)
