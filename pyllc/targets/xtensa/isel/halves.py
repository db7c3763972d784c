"""Conversions to and from `half`, on integers. Xtensa's libgcc has no routine for them."""

from __future__ import annotations

from pyllc.ir.floats import HALF, IEEE_FORMATS, SINGLE
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S32, ones


def widen(b: Legalizer, i: Instr) -> Reg:
    """G_FP16_TO_FP. A subnormal half is shifted up until its leading bit counts as an exponent of 1."""
    half = b.anyext(i.reg(0), S32)
    fraction = SINGLE.fraction_bits
    magnitude = b.and_(half, HALF.sign - 1)
    normal_zeros = 31 - HALF.fraction_bits
    steps = b.sub(b.binary(G.UMAX, b.unary(G.CTLZ, magnitude), normal_zeros), normal_zeros)
    moved = b.shl(b.shl(magnitude, steps), fraction - HALF.fraction_bits)
    finite = b.add(moved, b.shl(b.sub(b.const(S32, SINGLE.bias - HALF.bias), steps), fraction))
    result = b.select(b.icmp("uge", magnitude, HALF.infinity), b.or_(moved, SINGLE.infinity), finite)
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
    bits = i.reg(0).ty.bits
    top = _top_word(b, i.reg(0))
    fraction = IEEE_FORMATS[bits].fraction_bits - (bits - 32)  # What the top word has of it.
    least_normal = ones(30 - fraction) - HALF.bias + 1  # The exponent field of the smallest normal half.
    dropped = fraction - HALF.fraction_bits
    magnitude = b.and_(top, ones(31))

    # Below the normal range, the exponent becomes the leading bit of the fraction, and more bits are dropped.
    exponent = b.binary(G.UMIN, b.lshr(magnitude, fraction), least_normal)
    value = b.sub(magnitude, b.shl(b.sub(exponent, 1), fraction))
    shift = b.binary(G.UMIN, b.sub(b.const(S32, least_normal + dropped), exponent), fraction + 2)
    just_under_half = b.sub(b.shl(b.const(S32, 1), b.sub(shift, 1)), 1)
    odd = b.and_(b.lshr(value, shift), 1)
    rounded = b.binary(G.UMIN, b.lshr(b.add(b.add(value, just_under_half), odd), shift), HALF.infinity)

    is_nan = b.icmp("ugt", magnitude, ones(31) - ones(fraction))
    nan = b.or_(b.and_(b.lshr(magnitude, dropped), ones(HALF.fraction_bits)), HALF.infinity | HALF.quiet)
    return b.anyext(b.or_(b.select(is_nan, nan, rounded), b.shl(b.lshr(top, 31), 15)), i.ty)
