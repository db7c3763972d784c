"""Floating-point operations in terms of simpler ones, mostly on integers. They work on vectors too."""

from __future__ import annotations

from pyllc.ir.floats import IEEE_FORMATS, SINGLE
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import LLT, ones


def extend_bfloat(b: Builder, x: Reg) -> Reg:
    return b.shl(b.anyext(x, x.ty.with_lane_bits(32)), 16)


def fit_in_float(b: Builder, x: Reg, is_signed: bool) -> Reg:
    """An integer rounded to odd at the precision of a float, so that only a later rounding counts."""
    bits = x.ty.lane_bits
    digits = SINGLE.fraction_bits + 1
    if bits <= digits:
        return x
    zeros = b.unary(G.CTLZ, b.or_(b.unary(G.ABS, x) if is_signed else x, 1))
    lost = b.lshr(b.const(x.ty, ones(bits - digits)), zeros)
    return b.and_(b.or_(x, b.add(b.and_(x, lost), lost)), b.not_(lost))


def to_odd_float(b: Builder, x: Reg) -> Reg:
    """A wider number rounded to odd as a float, so that only a later rounding counts."""
    single = x.ty.with_lane_bits(32)
    if x.ty is single:
        return x
    near = b.make(G.FPTRUNC, single, [x])
    back = b.make(G.FPEXT, x.ty, [near])
    away = b.fcmp("ogt", b.unary(G.FABS, back), b.unary(G.FABS, x))
    return b.or_(b.add(near, b.sext(away, single)), b.zext(b.fcmp("one", back, x), single))


def round_to_bfloat(b: Builder, x: Reg) -> Reg:
    """To nearest even, as integer arithmetic on a float's bits. A NaN is made quiet and cut short."""
    x = to_odd_float(b, x)
    rounded = b.add(b.add(x, 0x7FFF), b.and_(b.lshr(x, 16), 1))
    is_nan = b.icmp("ugt", b.and_(x, ones(31)), SINGLE.infinity)
    return b.trunc(b.lshr(b.select(is_nan, b.or_(x, SINGLE.quiet), rounded), 16), x.ty.with_lane_bits(16))


def sign_operation(b: Builder, i: Instr) -> Reg:
    """G_FNEG, G_FABS and G_FCOPYSIGN."""
    x = i.reg(0)
    sign = 1 << (i.ty.lane_bits - 1)
    if i.op is G.FNEG:
        return b.xor(x, sign)
    return b.and_(x, sign - 1) if i.op is G.FABS else b.or_(b.and_(x, sign - 1), b.and_(i.reg(1), sign))


def minimum(b: Builder, i: Instr) -> Reg:
    """G_FMINIMUM and G_FMAXIMUM: a NaN wins, and -0 is less than +0.

    With the magnitude of a negative number inverted, floats are in the same order as signed integers.
    """
    x, y, form = i.reg(0), i.reg(1), IEEE_FORMATS[i.ty.lane_bits]
    keys = [b.xor(each, b.lshr(b.sign_mask(each), 1)) for each in (x, y)]
    chosen = b.select(b.icmp("slt" if i.op is G.FMINIMUM else "sgt", keys[0], keys[1]), x, y)
    largest = b.binary(G.UMAX, b.and_(x, form.sign - 1), b.and_(y, form.sign - 1))
    return b.select(b.icmp("ugt", largest, form.infinity), b.or_(largest, form.quiet), chosen)


def saturating_conversion(b: Builder, i: Instr) -> Reg:
    """G_FPTOSI_SAT or G_FPTOUI_SAT: the plain conversion, replaced where the float is out of range or a NaN."""
    x = i.reg(0)
    ty = i.ty
    signed = i.op is G.FPTOSI_SAT
    bits = x.ty.lane_bits
    size = ty.lane_bits - signed
    limit = IEEE_FORMATS[bits].power_of_two(size)
    result = b.make(G.FPTOSI if signed else G.FPTOUI, ty, [x])
    result = b.select(b.fcmp("oge", x, b.const(x.ty, limit)), b.const(ty, ones(size)), result)
    if not signed:
        return b.select(b.fcmp("ogt", x, b.const(x.ty, 0)), result, 0)
    result = b.select(b.fcmp("ole", x, b.const(x.ty, limit | 1 << (bits - 1))), b.const(ty, 1 << size), result)
    return b.select(b.fcmp("ord", x, x), result, 0)


def to_integer(b: Builder, x: Reg, ty: LLT) -> Reg:
    """G_FPTOSI or G_FPTOUI, from the float's fields."""
    bits = x.ty.lane_bits
    form = IEEE_FORMATS[bits]
    fraction = form.fraction_bits
    work = ty.with_lane_bits(max(bits, ty.lane_bits))
    exponent = b.sub(b.lshr(b.and_(x, ones(bits - 1)), fraction), form.bias)
    mantissa = b.zext(b.or_(b.and_(x, ones(fraction)), 1 << fraction), work)
    left = b.shl(mantissa, b.zext(b.sub(exponent, fraction), work))
    right = b.lshr(mantissa, b.zext(b.sub(b.const(x.ty, fraction), exponent), work))
    magnitude = b.select(b.icmp("sgt", exponent, fraction), left, right)
    sign = b.sext(b.sign_mask(x), work)
    return b.trunc(b.select(b.icmp("sge", exponent, 0), b.sub(b.xor(magnitude, sign), sign), 0), ty)


def from_integer(b: Builder, x: Reg, ty: LLT, signed: bool) -> Reg:
    """G_SITOFP or G_UITOFP, rounding to nearest even.

    The integer is shifted until its top bit is set. That bit is added into the exponent, which so starts one lower.
    """
    form = IEEE_FORMATS[ty.lane_bits]
    bits, fraction = form.bits, form.fraction_bits
    x = b.resize(G.SEXT if signed else G.ZEXT, x, x.ty.with_lane_bits(max(bits, x.ty.lane_bits)))
    width = x.ty.lane_bits
    sign = b.and_(b.trunc(b.sign_mask(x), ty), 1 << (bits - 1)) if signed else b.const(ty, 0)
    x = b.unary(G.ABS, x) if signed else x
    zeros = b.unary(G.CTLZ, x)
    normal = b.shl(x, zeros)
    dropped = width - fraction - 1
    mantissa = b.lshr(normal, dropped)
    up = b.icmp("ugt", b.or_(b.and_(normal, ones(dropped)), b.and_(mantissa, 1)), 1 << (dropped - 1))
    exponent = b.sub(b.const(ty, form.bias + width - 2), b.trunc(zeros, ty))
    if width > form.bias:
        exponent = b.binary(G.UMIN, exponent, 2 * form.bias)
    result = b.add(b.add(b.shl(exponent, fraction), b.trunc(mantissa, ty)), b.zext(up, ty))
    if width > form.bias:
        result = b.binary(G.UMIN, result, form.infinity)
    return b.select(b.icmp("ne", x, 0), b.or_(result, sign), 0)
