"""The functions of floats, which the GPU has no library for. Each is expanded in place."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final

from pyllc.ir.floats import SINGLE
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import LLT, S32, ones, signed
from pyllc.support.errors import unsupported
from pyllc.targets.r600.isel.floats import FRACTION_BITS, real, scaled, times_power_of_two

SIGN: Final = SINGLE.sign
SPARE_BITS: Final = 8  # Of a word, above a float's significand.
INFINITY: Final = SINGLE.infinity
NAN: Final = SINGLE.infinity | SINGLE.quiet
SCALE_OF_HALF: Final = SINGLE.bias - 2  # What `_unpacked` gives for 0.5.
# EXP_IEEE and LOG_IEEE work in base 2. For each suffix of `exp` and `log`, this is the logarithm of its base.
BASES: Final = {"2": 1.0, "": math.log2(math.e), "10": math.log2(10)}


def _repeat(b: Legalizer, first: list[Reg], step: Callable[[Builder, list[Reg]], list[Reg]]) -> list[Reg]:
    """A loop that applies `step` to some values, at least once, until the last of them is zero."""
    start = b.block
    after = b.split()
    loop = b.fn.new_block()
    b.jump(loop)
    b.at_end(loop)
    phis = [b.phi(value.ty, [value, start]) for value in first]
    values = step(b, [phi.dest.current() for phi in phis])
    for phi, value in zip(phis, values, strict=True):
        phi.add_arg(value)
        phi.add_arg(b.block)
    b.branch(b.icmp("ne", values[-1], 0), loop, after)
    b.resume(after)
    return values


def _exponential(b: Legalizer, i: Instr) -> Reg:
    return b.target("EXP_IEEE", [scaled(b, i.reg(1), BASES[i.word(0).removeprefix("exp")])])


def _logarithm(b: Legalizer, i: Instr) -> Reg:
    return scaled(b, b.target("LOG_IEEE", [i.reg(1)]), 1 / BASES[i.word(0).removeprefix("log")])


def _sine_or_cosine(b: Legalizer, i: Instr) -> Reg:
    """SIN and COS take an angle that is measured in whole turns, from -0.5 to 0.5."""
    turns = b.target("FRACT", [b.binary(G.FADD, scaled(b, i.reg(1), 1 / math.tau), real(b, 0.5))])
    return b.target(i.word(0).upper(), [b.binary(G.FADD, turns, real(b, -0.5))])


def _ldexp(b: Legalizer, i: Instr) -> Reg:
    exponent = i.reg(2)
    if exponent.ty.bits > S32.bits:  # Clamp it to what a word holds.
        exponent = b.binary(G.SMAX, b.binary(G.SMIN, exponent, SIGN - 1), -SIGN)
    return times_power_of_two(b, i.reg(1), b.sext(exponent, S32))


def _power(b: Legalizer, i: Instr) -> Reg:
    """2 to the power of y * log2 |x|, with C's results for negative bases, zeros, ones and infinities."""
    x, y = i.reg(1), i.reg(2)
    zero = real(b, 0)
    one = real(b, 1)
    base = b.unary(G.FABS, x)
    general = b.target("EXP_IEEE", [b.binary(G.FMUL, y, b.target("LOG_IEEE", [base]))])
    magnitude = b.select(b.or_(b.fcmp("oeq", y, zero), b.fcmp("oeq", base, one)), one, general)
    odd = b.fcmp("oeq", b.target("FRACT", [scaled(b, b.unary(G.FABS, y), 0.5)]), real(b, 0.5))
    power = b.select(odd, b.binary(G.FCOPYSIGN, magnitude, x), magnitude)
    finite_negative = b.and_(b.fcmp("olt", x, zero), b.fcmp("ogt", x, real(b, -math.inf)))
    fractional = b.fcmp("une", b.unary(G.INTRINSIC_TRUNC, y), y)
    return b.select(b.and_(finite_negative, fractional), b.const(S32, NAN), power)


def _square_and_multiply(b: Builder, values: list[Reg]) -> list[Reg]:
    product, square, count = values
    product = b.select(b.icmp("ne", b.and_(count, 1), 0), b.binary(G.FMUL, product, square), product)
    return [product, b.binary(G.FMUL, square, square), b.lshr(count, 1)]


def _integer_power(b: Legalizer, i: Instr) -> Reg:
    """llvm.powi, by repeated squaring, which is unrolled for a constant exponent."""
    x, exponent = i.reg(1), i.reg(2)
    if exponent.constant:
        count = abs(signed(exponent.value, exponent.ty.bits))
        factors = []
        for bit in range(count.bit_length()):
            if count >> bit & 1:
                factors.append(x)
            x = b.binary(G.FMUL, x, x)
        product = b.tree(G.FMUL, factors) if factors else real(b, 1)
    else:
        product = _repeat(b, [real(b, 1), x, b.unary(G.ABS, exponent)], _square_and_multiply)[0]
    return b.select(b.icmp("slt", exponent, 0), b.target("RECIP_IEEE", [product]), product)


def _unpacked(b: Builder, magnitude: Reg) -> tuple[Reg, Reg]:
    """The significand as an integer, and the scale: how many times it is doubled, from that of a denormal."""
    scale = b.binary(G.USUBSAT, b.lshr(magnitude, FRACTION_BITS), 1)
    return b.sub(magnitude, b.shl(scale, FRACTION_BITS)), scale


def _remainder(b: Legalizer, i: Instr) -> Reg:
    """frem, exact even for denormals: a long division of the significands, by as many bits a round as a word spares."""
    x = i.reg(1)
    magnitude_x = b.and_(x, SIGN - 1)
    magnitude_y = b.and_(i.reg(2), SIGN - 1)
    dividend, scale_x = _unpacked(b, magnitude_x)
    significand, scale_y = _unpacked(b, magnitude_y)
    divisor = b.binary(G.UMAX, significand, 1)

    def divide(b: Builder, values: list[Reg]) -> list[Reg]:
        rest, bits_left = values
        bits = b.binary(G.UMIN, bits_left, SPARE_BITS)
        return [b.binary(G.UREM, b.shl(rest, bits), divisor), b.sub(bits_left, bits)]

    rest = _repeat(b, [dividend, b.binary(G.USUBSAT, scale_x, scale_y)], divide)[0]
    # Normalise the remainder, which has y's scale, as far as that scale allows.
    shift = b.binary(G.UMIN, b.sub(b.unary(G.CTLZ, rest), SPARE_BITS), scale_y)
    packed = b.add(b.shl(rest, shift), b.shl(b.sub(scale_y, shift), FRACTION_BITS))
    magnitude = b.select(
        b.icmp("ult", magnitude_x, magnitude_y), magnitude_x, b.select(b.icmp("eq", rest, 0), rest, packed)
    )
    y_is_zero_or_nan = b.icmp("uge", b.add(magnitude_y, -1), INFINITY)
    invalid = b.or_(b.icmp("uge", magnitude_x, INFINITY), y_is_zero_or_nan)
    return b.select(invalid, b.const(S32, NAN), b.binary(G.FCOPYSIGN, magnitude, x))


FUNCTIONS: Final[dict[str, Callable[[Legalizer, Instr], Reg]]] = {
    "exp": _exponential, "exp2": _exponential, "exp10": _exponential,
    "log": _logarithm, "log2": _logarithm, "log10": _logarithm,
    "sin": _sine_or_cosine, "cos": _sine_or_cosine,
    "ldexp": _ldexp, "pow": _power, "powi": _integer_power, "fmod": _remainder,
}  # fmt: skip


def expand(b: Legalizer, i: Instr) -> Reg | None:
    """A G_LIBM on one float. It is as accurate as the hardware, which is what OpenCL's `native_` functions ask."""
    function = FUNCTIONS.get(i.word(0))
    if function is None:
        raise unsupported(f"the intrinsic llvm.{i.word(0)} on R600")
    return function(b, i)


# The functions with two results are expanded by the translator, on floats or halves in any number of lanes.


def _as_floats(b: Builder, x: Reg) -> Reg:
    return x if x.ty.lane_bits == SINGLE.bits else b.make(G.FPEXT, x.ty.with_lane_bits(32), [x])


def _rounded_to(b: Builder, x: Reg, ty: LLT) -> Reg:
    return x if x.ty is ty else b.make(G.FPTRUNC, ty, [x])


def fraction_and_exponent(b: Builder, value: Reg, exponent_type: LLT) -> list[Reg]:
    """llvm.frexp. Zeros, infinities and NaNs stay as they are, with an exponent of zero."""
    x = _as_floats(b, value)
    magnitude = b.and_(x, SIGN - 1)
    significand, scale = _unpacked(b, magnitude)
    shift = b.sub(b.unary(G.CTLZ, significand), SPARE_BITS)
    bits = b.and_(b.shl(significand, shift), ones(FRACTION_BITS))
    fraction = b.or_(b.or_(b.and_(x, SIGN), real(b, 0.5).value), bits)
    ordinary = b.icmp("ult", b.add(magnitude, -1), INFINITY - 1)
    exponent = b.select(ordinary, b.add(b.sub(scale, shift), -SCALE_OF_HALF), 0)
    return [_rounded_to(b, b.select(ordinary, fraction, x), value.ty), b.sext(exponent, exponent_type)]


def fraction_and_whole(b: Builder, value: Reg) -> list[Reg]:
    """llvm.modf. Both parts have the value's sign."""
    x = _as_floats(b, value)
    whole = b.unary(G.INTRINSIC_TRUNC, x)
    fraction = b.select(b.fcmp("une", x, whole), b.binary(G.FSUB, x, whole), 0)
    return [_rounded_to(b, part, value.ty) for part in (b.binary(G.FCOPYSIGN, fraction, x), whole)]
