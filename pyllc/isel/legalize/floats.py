"""Legalizes operations on floats: halves by way of float, conversions by way of other sizes, the rest by a call."""

from __future__ import annotations

from typing import Final

from pyllc.isel import softfloat
from pyllc.isel.legalize import widen
from pyllc.isel.legalize.expander import Expander
from pyllc.isel.plans import WIDEN
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import LLT, S32

TO_INTEGER: Final = (G.FPTOSI, G.FPTOUI)
FROM_INTEGER: Final = (G.SITOFP, G.UITOFP)
ON_BITS: Final = (G.FNEG, G.FABS, G.FCOPYSIGN)


def _extended(b: Expander, x: Reg, ty: LLT) -> Reg:
    return x if x.ty is ty else b.make(G.FPEXT, ty, [x])


def promote(b: Expander, i: Instr, bits: int) -> Reg:
    """Computes with floats of `bits` bits, and rounds the result."""
    args = list(i.args)
    for index, arg in enumerate(args):
        is_exponent = index == 2 and args[0] in ("powi", "ldexp")
        if isinstance(arg, Reg) and i.op not in FROM_INTEGER and not is_exponent:
            args[index] = _extended(b, arg, arg.ty.with_lane_bits(bits))
    if i.op is G.FCMP:
        _, x, y = args
        assert isinstance(x, Reg) and isinstance(y, Reg)
        return widen.compare_as(b, i, x, y)
    if i.op.results == "a" and i.op is not G.LIBM:  # Its result is an integer.
        return b.again(i, i.ty, args)
    return b.make(G.FPTRUNC, i.ty, [b.again(i, i.ty.with_lane_bits(bits), args)])


def _resize_integer(b: Expander, i: Instr, bits: int) -> Reg:
    """Converts by way of an integer with more bits."""
    x = i.reg(0)
    if i.op in TO_INTEGER:
        return b.trunc(b.again(i, i.ty.with_lane_bits(bits), [x]), i.ty)
    return b.again(i, i.ty, [b.widened(x, G.SEXT if i.op is G.SITOFP else G.ZEXT, x.ty.with_lane_bits(bits))])


def _has_native_halves(b: Expander, i: Instr, halves: LLT) -> bool:
    """Whether the target does the operation on these halves, once its integers or its mask have their size."""
    other = i.reg(0).ty if i.op in FROM_INTEGER else i.ty
    return halves.vector and other.lane_bits < halves.lane_bits and b.legality.supports(i.op, halves)


def expand(b: Expander, i: Instr) -> Reg | None:
    """Expands a float operation in line. None where only a call, or one lane at a time, will do."""
    op, x = i.op, i.regs()[0]
    if op in ON_BITS:
        return softfloat.sign_operation(b, i)
    if op is G.FPTOSI_SAT or op is G.FPTOUI_SAT:
        return promote(b, i, 32) if x.ty.lane_bits == 16 else softfloat.saturating_conversion(b, i)
    real = i.ty if op in FROM_INTEGER or op is G.FPTRUNC else x.ty
    if op is G.FPEXT or op is G.FPTRUNC:
        return None if real.vector or real.bits != 16 else _convert_half(b, i)
    if real.lane_bits == 16 and op is not G.FP16_TO_FP and not _has_native_halves(b, i, real):
        return promote(b, i, 64 if op is G.FMA else 32)  # A float is too short to hold that sum exactly.
    if op is G.FMINIMUM or op is G.FMAXIMUM:
        return softfloat.minimum(b, i)
    if op is G.FCMP:
        reshaped = x.ty is not i.ty if x.ty.vector else not b.plans.holds(i.ty)
        return widen.compare_as(b, i, x, i.reg(2)) if reshaped else None
    return _conversion(b, i, real) if op in TO_INTEGER or op in FROM_INTEGER else None


def _conversion(b: Expander, i: Instr, real: LLT) -> Reg | None:
    """Between floats of the type `real` and integers of a size that neither the target nor its library converts."""
    op = i.op
    integer = i.ty if op in TO_INTEGER else i.reg(0).ty
    if integer.vector:
        if integer.lane_bits < real.lane_bits:
            return _resize_integer(b, i, real.lane_bits)
        return promote(b, i, 64) if op in TO_INTEGER and (real.lane_bits, integer.lane_bits) == (32, 64) else None
    if b.plans.of(integer).kind == WIDEN:
        return _resize_integer(b, i, b.plans.of(integer).part.bits)
    return inline_conversion(b, i) if integer.bits > 2 * b.plans.word.bits else None


def inline_conversion(b: Expander, i: Instr) -> Reg:
    if i.op in TO_INTEGER:
        return softfloat.to_integer(b, i.reg(0), i.ty)
    return softfloat.from_integer(b, i.reg(0), i.ty, i.op is G.SITOFP)


def _convert_half(b: Expander, i: Instr) -> Reg:
    if i.op is G.FPTRUNC:
        return b.trunc(b.make(G.FP_TO_FP16, S32, [i.reg(0)]), i.ty)
    return _extended(b, b.make(G.FP16_TO_FP, S32, [b.anyext(i.reg(0), S32)]), i.ty)
