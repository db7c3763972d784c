"""Division by a constant, as multiplication.

The method is that of Granlund and Montgomery, "Division by Invariant Integers using Multiplication".
"""

from __future__ import annotations

from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.analysis.knownbits import possible_bits
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.types import LLT, is_power_of_two, log2, ones, trailing_zeros


def _high_multiply_is_fast(target: Lowering, ty: LLT) -> bool:
    double = target.plans.leaf_types(ty.with_lane_bits(2 * ty.lane_bits))
    if target.is_fast(G.UMULH, target.plans.leaf_types(ty)[0]) and ty.lane_bits <= target.plans.word.bits:
        return True
    return len(double) == 1 and target.is_fast(G.MUL, double[0])


def divides_by_multiplying(target: Lowering, fn: Function, inst: Instr) -> bool:
    """Whether that pays. Before the legalizer, only the divisions that would not outlive it are rewritten."""
    if fn.source.attributes.has("minsize") and target.is_fast(G.UDIV, inst.ty):
        return False
    return _high_multiply_is_fast(target, inst.ty) and (fn.stage.legal or not target.is_fast(inst.op, inst.ty))


def unsigned_quotient(b: Builder, x: Reg, divisor: int) -> Reg:
    """`x / 10` becomes `umulh(x, 0xcccccccd) >> 3`, by the least multiplier that is exact for all that `x` can be.

    Where that needs one bit more than there is, an even divisor gives up its zeros, and an odd one adds `x` back in.
    """
    bits = x.ty.lane_bits
    if divisor >> (bits - 1):
        return b.zext(b.icmp("uge", x, divisor), x.ty)
    largest = ones(possible_bits(x, b.machine).bit_length())
    for shift in range(log2(divisor) + 2):
        factor = (1 << (bits + shift)) // divisor + 1
        if (factor * divisor - (1 << (bits + shift))) * largest < 1 << (bits + shift):
            break
    if not factor >> bits:
        return b.lshr(b.binary(G.UMULH, x, factor), shift)
    if divisor % 2 == 0:
        return unsigned_quotient(b, b.lshr(x, trailing_zeros(divisor)), divisor >> trailing_zeros(divisor))
    high = b.binary(G.UMULH, x, factor)
    return b.lshr(b.add(b.lshr(b.sub(x, high), 1), high), shift - 1)


def signed_quotient(b: Builder, x: Reg, divisor: int) -> Reg:
    """As for `unsigned_quotient`, with 1 added for a negative `x`. A power of two needs only a bias and a shift."""
    bits, size = x.ty.lane_bits, abs(divisor)
    if size == 1:
        quotient = x
    elif is_power_of_two(size):
        bias = b.lshr(x, bits - 1) if size == 2 else b.lshr(b.sign_mask(x), bits - log2(size))
        quotient = b.ashr(b.add(x, bias), log2(size))
    else:
        for shift in range(log2(size) + 1):
            factor = (1 << (bits + shift)) // size + 1
            if factor * size - (1 << (bits + shift)) <= 2 << shift:
                break
        high = b.binary(G.SMULH, x, factor)
        quotient = b.add(b.ashr(b.add(high, x) if factor >> (bits - 1) else high, shift), b.lshr(x, bits - 1))
    return b.neg(quotient) if divisor < 0 else quotient


def exact_quotient(b: Builder, x: Reg, divisor: int) -> Reg:
    """Where there is no remainder, an odd divisor has an inverse modulo the power of two."""
    shift = trailing_zeros(divisor)
    return b.mul(b.ashr(x, shift), pow(divisor >> shift, -1, 1 << x.ty.lane_bits))
