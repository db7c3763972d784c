"""Expands the basic operations on floats that have no instruction: division, rounding and fused multiply-adds."""

from __future__ import annotations

import struct
from typing import Final

from pyllc.ir.floats import SINGLE
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S16, S32, S64, ones

FRACTION_BITS: Final = SINGLE.fraction_bits
BIAS: Final = SINGLE.bias
TOP_EXPONENT: Final = 255  # The exponent field of infinities and NaNs.
SMALLEST_NORMAL: Final = 2.0**-126
LARGEST_DIVISOR: Final = 2.0**126  # The reciprocal of a larger one is a denormal, which the GPU flushes to zero.
SUM_POINT: Final = 60  # The fraction bits of an FMA's 64-bit sum. The other four hold a product, a carry and a sign.


def real(b: Builder, value: float) -> Reg:
    """The float constant."""
    return b.const(S32, int.from_bytes(struct.pack("<f", value), "little"))


def scaled(b: Builder, x: Reg, factor: float) -> Reg:
    return x if factor == 1 else b.binary(G.FMUL, x, real(b, factor))


def times_power_of_two(b: Builder, x: Reg, exponent: Reg) -> Reg:
    """x * 2^exponent, by up to three factors that are normal floats. Three span every float."""
    for _ in range(3):
        part = b.binary(G.SMAX, b.binary(G.SMIN, exponent, BIAS), 1 - BIAS)
        x = b.binary(G.FMUL, x, b.shl(b.add(part, BIAS), FRACTION_BITS))
        exponent = b.sub(exponent, part)
        if exponent.constant and not exponent.value:
            break
    return x


def divide(b: Legalizer, i: Instr) -> Reg | None:
    """x / y is x * (1 / y). If y is too large to have a reciprocal, both are scaled down first."""
    x, y = i.reg(0), i.reg(1)
    if y.constant:
        divisor = struct.unpack("<f", y.value.to_bytes(4, "little"))[0]
        if SMALLEST_NORMAL <= abs(divisor) <= LARGEST_DIVISOR:
            return scaled(b, x, 1 / divisor)
    if x is real(b, 1):
        return b.target("RECIP_IEEE", [y])
    too_large = b.fcmp("ogt", b.unary(G.FABS, y), real(b, LARGEST_DIVISOR))
    scale = b.select(too_large, real(b, 0.25), real(b, 1))
    return b.binary(G.FMUL, b.binary(G.FMUL, x, scale), b.target("RECIP_IEEE", [b.binary(G.FMUL, y, scale)]))


def round_half_away(b: Legalizer, i: Instr) -> Reg | None:
    """llvm.round: truncate, and step away from zero if that lost a half or more."""
    x = i.reg(0)
    whole = b.unary(G.INTRINSIC_TRUNC, x)
    away = b.fcmp("oge", b.unary(G.FABS, b.binary(G.FSUB, x, whole)), real(b, 0.5))
    return b.select(away, b.binary(G.FADD, whole, b.binary(G.FCOPYSIGN, real(b, 1), x)), whole)


def _exponent_field(b: Builder, x: Reg) -> Reg:
    return b.and_(b.lshr(x, FRACTION_BITS), TOP_EXPONENT)


def _wide_significand(b: Builder, x: Reg) -> Reg:
    """The significand of a normal float, with its hidden bit, in 64 bits."""
    return b.zext(b.or_(b.and_(x, ones(FRACTION_BITS)), 1 << FRACTION_BITS), S64)


def _aligned_term(b: Builder, magnitude: Reg, places: Reg, sign: Reg) -> Reg:
    """A magnitude shifted right, with the sign of the float `sign`. Its lowest bit is sticky, for the bits lost."""
    shift = b.zext(b.binary(G.UMIN, places, 63), S64)
    negative = b.sext(b.sign_mask(sign), S64)
    kept = b.lshr(magnitude, shift)
    kept = b.or_(kept, b.zext(b.icmp("ne", b.shl(kept, shift), magnitude), S64))
    return b.sub(b.xor(kept, negative), negative)


def _is_special(b: Builder, exponent_field: Reg) -> Reg:
    """Whether a float with this exponent field is zero, infinite or NaN."""
    return b.icmp("uge", b.add(exponent_field, -1), TOP_EXPONENT - 1)


def fused_multiply_add(b: Legalizer, i: Instr) -> Reg | None:
    """x * y + z on a GPU with no FMA. The sum is made in 64-bit fixed point, and rounded once, by its conversion."""
    x, y, z = i.regs()
    x_exponent, y_exponent, z_exponent = [_exponent_field(b, each) for each in (x, y, z)]
    x_bits, y_bits, z_bits = [_wide_significand(b, each) for each in (x, y, z)]
    product_exponent = b.add(b.add(x_exponent, y_exponent), -BIAS)
    no_addend = b.icmp("eq", z_exponent, 0)
    exponent = b.select(no_addend, product_exponent, b.binary(G.SMAX, product_exponent, z_exponent))

    zero = b.const(S64, 0)
    addend = b.select(no_addend, zero, b.shl(z_bits, SUM_POINT - FRACTION_BITS))
    product = b.shl(b.mul(x_bits, y_bits), SUM_POINT - 2 * FRACTION_BITS)
    product_sign = b.xor(x, y)
    product = _aligned_term(b, product, b.sub(exponent, product_exponent), product_sign)
    addend = _aligned_term(b, addend, b.sub(exponent, z_exponent), z)
    total = b.make(G.SITOFP, S32, [b.add(product, addend)])
    exact = times_power_of_two(b, total, b.add(exponent, -BIAS - SUM_POINT))

    special_factor = b.or_(_is_special(b, x_exponent), _is_special(b, y_exponent))
    unfused = b.binary(G.FADD, b.binary(G.FMUL, x, y), z)
    return b.select(special_factor, unfused, b.select(b.icmp("eq", z_exponent, TOP_EXPONENT), z, exact))


def fused_halves(b: Legalizer, i: Instr) -> Reg | None:
    """An FMA of halves. The product is exact as a float; the sum is rounded to odd, so it can be rounded again."""
    x, y, z = [b.make(G.FPEXT, S32, [each]) for each in i.regs()]
    product = b.binary(G.FMUL, x, y)
    total = b.binary(G.FADD, product, z)
    z_part = b.binary(G.FSUB, total, product)  # Knuth's two-sum finds what the addition lost.
    product_lost = b.binary(G.FSUB, product, b.binary(G.FSUB, total, z_part))
    lost = b.binary(G.FADD, product_lost, b.binary(G.FSUB, z, z_part))
    truncated = b.add(total, b.sign_mask(b.xor(total, lost)))
    return b.make(G.FPTRUNC, S16, [b.select(b.fcmp("one", lost, real(b, 0)), b.or_(truncated, 1), total)])
