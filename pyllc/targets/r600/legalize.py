"""What is legal: operations on one word. Division, rounding and fused multiply-adds are expanded here."""

from __future__ import annotations

import struct
from typing import Final

from pyllc.isel.legality import Legality, Query
from pyllc.isel.legalize import floats, lower, narrow
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.isel.translate import intrinsics, values
from pyllc.mir import generic as G
from pyllc.mir.analysis.knownbits import possible_bits
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S16, S32, S64, ones
from pyllc.support.errors import unsupported
from pyllc.targets.r600 import libm, memory
from pyllc.targets.r600.libm import real, scaled, times_power_of_two

# The IR instruction or intrinsic that each operation on floats stands for.
CONSTRUCTS: Final = {
    **{op: f"llvm.{name}" for name, op in intrinsics.FLOAT.items()},
    **{op: name for name, op in values.FLOATING.items()},
    G.FCMP: "fcmp",
}


def _unsigned_division(b: Legalizer, x: Reg, y: Reg) -> tuple[Reg, Reg]:
    """The quotient and the remainder. After Rodeheffer: one Newton step leaves the quotient at most two short."""
    if (possible_bits(x, b.machine) | possible_bits(y, b.machine)) >> 16 == 0:  # Floats hold these with bits to spare.
        top = b.binary(G.FADD, b.make(G.UITOFP, S32, [x]), real(b, 0.5))
        quotient = b.make(G.FPTOSI, S32, [b.binary(G.FMUL, top, b.target("RECIP_IEEE", [b.make(G.UITOFP, S32, [y])]))])
        return quotient, b.sub(x, b.target("MUL_UINT24", [quotient, y]))
    if b.machine.has("cayman"):
        inverse = b.make(
            G.FPTOUI, S32, [scaled(b, b.target("RECIP_IEEE", [b.make(G.UITOFP, S32, [y])]), 2.0**32 - 512)]
        )
    else:
        inverse = b.target("RECIP_UINT", [y])
    inverse = b.add(inverse, b.binary(G.UMULH, inverse, b.mul(b.neg(y), inverse)))
    quotient = b.binary(G.UMULH, x, inverse)
    remainder = b.sub(x, b.mul(quotient, y))
    for _ in range(2):
        quotient = b.sub(quotient, b.sext(b.icmp("uge", remainder, y), S32))
        remainder = b.binary(G.UMIN, remainder, b.sub(remainder, y))
    return quotient, remainder


def _divide(b: Legalizer, i: Instr) -> Reg | None:
    x, y, remains = i.reg(0), i.reg(1), i.op is G.UREM or i.op is G.SREM
    if i.op is G.UDIV or i.op is G.UREM:
        return _unsigned_division(b, x, y)[int(remains)]
    sign = b.sign_mask(x if remains else b.xor(x, y))
    return b.sub(b.xor(_unsigned_division(b, b.unary(G.ABS, x), b.unary(G.ABS, y))[int(remains)], sign), sign)


def _divide_wide(b: Legalizer, i: Instr) -> Reg | None:
    return narrow.narrower_division(b, i) or lower.division_loop(b, i)


def _divide_floats(b: Legalizer, i: Instr) -> Reg | None:
    """The reciprocal of a divisor above 2^126 would be flushed to zero, so both operands are scaled down first."""
    x, y = i.reg(0), i.reg(1)
    divisor = struct.unpack("<f", y.value.to_bytes(4, "little"))[0]
    if y.constant and 2.0**-126 <= abs(divisor) <= 2.0**126:
        return scaled(b, x, 1 / divisor)
    if x is real(b, 1):
        return b.target("RECIP_IEEE", [y])
    scale = b.select(b.fcmp("ogt", b.unary(G.FABS, y), real(b, 2.0**126)), real(b, 0.25), real(b, 1))
    return b.binary(G.FMUL, b.binary(G.FMUL, x, scale), b.target("RECIP_IEEE", [b.binary(G.FMUL, y, scale)]))


def _round(b: Legalizer, i: Instr) -> Reg | None:
    x = i.reg(0)
    whole = b.unary(G.INTRINSIC_TRUNC, x)
    away = b.fcmp("oge", b.unary(G.FABS, b.binary(G.FSUB, x, whole)), real(b, 0.5))
    return b.select(away, b.binary(G.FADD, whole, b.binary(G.FCOPYSIGN, real(b, 1), x)), whole)


def _fused(b: Legalizer, i: Instr) -> Reg | None:
    """Without FMA: the product and the addend are aligned in 64 bits, where a sticky bit stands for those lost."""
    x, y, z = i.regs()
    ex, ey, ez = [b.and_(b.lshr(each, 23), 255) for each in (x, y, z)]
    mx, my, mz = [b.zext(b.or_(b.and_(each, ones(23)), 1 << 23), S64) for each in (x, y, z)]
    ep, no_addend = b.add(b.add(ex, ey), -127), b.icmp("eq", ez, 0)
    exponent, total = b.select(no_addend, ep, b.binary(G.SMAX, ep, ez)), b.const(S64, 0)
    addend = b.select(no_addend, total, b.shl(mz, 37))
    for term, own, sign in ((b.shl(b.mul(mx, my), 14), ep, b.xor(x, y)), (addend, ez, z)):
        shift, negative = b.zext(b.binary(G.UMIN, b.sub(exponent, own), 63), S64), b.sext(b.sign_mask(sign), S64)
        kept = b.lshr(term, shift)
        kept = b.or_(kept, b.zext(b.icmp("ne", b.shl(kept, shift), term), S64))
        total = b.add(total, b.sub(b.xor(kept, negative), negative))
    exact = times_power_of_two(b, b.make(G.SITOFP, S32, [total]), b.add(exponent, -127 - 60))
    odd_factor = b.or_(*[b.icmp("uge", b.add(each, -1), 254) for each in (ex, ey)])  # Zero, infinite or NaN.
    return b.select(odd_factor, b.binary(G.FADD, b.binary(G.FMUL, x, y), z), b.select(b.icmp("eq", ez, 255), z, exact))


def _fused_halves(b: Legalizer, i: Instr) -> Reg | None:
    """The product is exact as a float. The sum is rounded to odd, so that rounding it again to a half does no harm."""
    x, y, z = [b.make(G.FPEXT, S32, [each]) for each in i.regs()]
    product = b.binary(G.FMUL, x, y)
    total = b.binary(G.FADD, product, z)
    z_part = b.binary(G.FSUB, total, product)  # Knuth's two-sum finds what the addition lost.
    product_lost = b.binary(G.FSUB, product, b.binary(G.FSUB, total, z_part))
    lost = b.binary(G.FADD, product_lost, b.binary(G.FSUB, z, z_part))
    truncated = b.add(total, b.sign_mask(b.xor(total, lost)))
    return b.make(G.FPTRUNC, S16, [b.select(b.fcmp("one", lost, real(b, 0)), b.or_(truncated, 1), total)])


def _is_double(q: Query) -> bool:
    result = q.op.results == "A" or q.op is G.LIBM
    return (result and q.first.lane_bits > 32) or (q.op.arguments.endswith("B") and q.second.lane_bits > 32)


def _refuse_double(b: Legalizer, i: Instr) -> Reg | None:
    if i.op is G.LIBM:
        construct = "frem" if i.word(0) == "fmod" else f"llvm.{i.word(0)}"
    else:
        construct = CONSTRUCTS.get(i.op, "a conversion")
    raise unsupported(f"arithmetic on double or wider floats ({construct})")


def declare(features: frozenset[str]) -> Legality:
    rules = Legality([S32])
    rules.on(*[op for op in G.BY_NAME.values() if op.lanewise and op not in floats.ON_BITS]).custom_if(
        _refuse_double, _is_double
    )
    rules.on(G.LOAD).custom_if(memory.load, lambda q: True)
    rules.on(G.STORE).custom_if(memory.store, lambda q: True)
    rules.on(G.ATOMIC_LOAD, G.ATOMIC_STORE, G.ATOMICRMW, G.ATOMIC_CMPXCHG).custom_if(memory.atomic, lambda q: True)
    rules.on(G.ADD, G.SUB, G.MUL, G.UMULH, G.SMULH, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR).legal(S32)
    rules.on(G.FSHL, G.FSHR, G.ROTR, G.SMIN, G.SMAX, G.UMIN, G.UMAX, G.ABS, G.UADDSAT, G.USUBSAT).legal(S32)
    rules.on(G.CTLZ, G.CTTZ, G.CTPOP, G.BSWAP, G.BITREVERSE, G.SEXT_INREG).legal(S32)
    rules.on(G.ICMP, G.FCMP, G.SELECT, G.GLOBAL_VALUE, G.FENCE).legal(S32)
    rules.on(G.UDIV, G.SDIV, G.UREM, G.SREM).custom(_divide, S32).custom(_divide_wide, S64)
    rules.on(G.FADD, G.FSUB, G.FMUL, G.FNEG, G.FABS, G.FCOPYSIGN, G.FSQRT, G.FMINNUM, G.FMAXNUM).legal(S32)
    rules.on(G.FCEIL, G.FFLOOR, G.FRINT, G.FNEARBYINT, G.INTRINSIC_TRUNC, G.INTRINSIC_ROUNDEVEN).legal(S32)
    rules.on(G.FP16_TO_FP, G.FP_TO_FP16).legal(S32)
    rules.on(G.FPTOSI, G.FPTOUI).legal(S32).custom(floats.inline_conversion, (S64, S32))
    rules.on(G.SITOFP, G.UITOFP).legal(S32).custom(floats.inline_conversion, (S32, S64))
    rules.on(G.FDIV).custom(_divide_floats, S32)
    rules.on(G.INTRINSIC_ROUND).custom(_round, S32)
    rules.on(G.LIBM).custom(libm.expand, S32)
    if "fma" in features:
        rules.on(G.FMA).legal(S32)
    rules.on(G.FMA).custom(_fused, S32).custom(_fused_halves, S16)
    return rules
