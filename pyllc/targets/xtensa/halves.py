"""Conversions to and from `half`, on integers. Xtensa's libgcc has no routine for them."""

from __future__ import annotations

from typing import Final

from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.isel.softfloat import FRACTION_BITS
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S32, ones

HALF_FRACTION: Final = 10
HALF_BIAS: Final = 15
HALF_SIGN: Final = 0x8000
HALF_INFINITY: Final = 0x7C00
HALF_QUIET_NAN: Final = 0x7E00
FLOAT_BIAS: Final = 127
FLOAT_INFINITY: Final = 0x7F800000


def widen(b: Legalizer, i: Instr) -> Reg:
    """G_FP16_TO_FP. A subnormal half is shifted up until its leading bit counts as an exponent of 1."""
    half, fraction = b.anyext(i.reg(0), S32), FRACTION_BITS[32]
    magnitude, normal_zeros = b.and_(half, HALF_SIGN - 1), 31 - HALF_FRACTION
    steps = b.sub(b.binary(G.UMAX, b.unary(G.CTLZ, magnitude), normal_zeros), normal_zeros)
    moved = b.shl(b.shl(magnitude, steps), fraction - HALF_FRACTION)
    finite = b.add(moved, b.shl(b.sub(b.const(S32, FLOAT_BIAS - HALF_BIAS), steps), fraction))
    result = b.select(b.icmp("uge", magnitude, HALF_INFINITY), b.or_(moved, FLOAT_INFINITY), finite)
    result = b.select(b.icmp("ne", magnitude, 0), result, 0)
    single = b.or_(result, b.shl(b.lshr(half, 15), 31))
    return single if i.ty is S32 else b.make(G.FPEXT, i.ty, [single])


def _top_word(b: Legalizer, x: Reg) -> Reg:
    """The top 32 bits of a float, with the lowest set if any below them is. It rounds to the same half."""
    if x.ty is S32:
        return x
    *lower, top = b.unmerge(x, S32)
    return b.or_(top, b.zext(b.icmp("ne", b.tree(G.OR, lower), 0), S32))


def narrow(b: Legalizer, i: Instr) -> Reg:
    """G_FP_TO_FP16, from a float of any size, rounding once to nearest even."""
    bits, top = i.reg(0).ty.bits, _top_word(b, i.reg(0))
    fraction = FRACTION_BITS[bits] - (bits - 32)
    least_normal = ones(30 - fraction) - HALF_BIAS + 1  # The exponent field of the smallest normal half.
    dropped, magnitude = fraction - HALF_FRACTION, b.and_(top, ones(31))

    # Below the normal range, the exponent becomes the leading bit of the fraction, and more bits are dropped.
    exponent = b.binary(G.UMIN, b.lshr(magnitude, fraction), least_normal)
    value = b.sub(magnitude, b.shl(b.sub(exponent, 1), fraction))
    shift = b.binary(G.UMIN, b.sub(b.const(S32, least_normal + dropped), exponent), fraction + 2)
    just_under_half = b.sub(b.shl(b.const(S32, 1), b.sub(shift, 1)), 1)
    odd = b.and_(b.lshr(value, shift), 1)
    rounded = b.binary(G.UMIN, b.lshr(b.add(b.add(value, just_under_half), odd), shift), HALF_INFINITY)

    is_nan = b.icmp("ugt", magnitude, ones(31) - ones(fraction))
    nan = b.or_(b.and_(b.lshr(magnitude, dropped), ones(HALF_FRACTION)), HALF_QUIET_NAN)
    return b.anyext(b.or_(b.select(is_nan, nan, rounded), b.shl(b.lshr(top, 31), 15)), i.ty)
