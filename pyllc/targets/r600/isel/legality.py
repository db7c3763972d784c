"""What is legal: operations on one word. The files beside this one expand what has no instruction."""

from __future__ import annotations

from typing import Final

from pyllc.ir.floats import SINGLE
from pyllc.isel.legality import Legality, Query
from pyllc.isel.legalize.floats import ON_BITS, inline_conversion
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.isel.translate import intrinsics, values
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S16, S32, S64
from pyllc.support.errors import unsupported
from pyllc.targets.r600.isel import atomics, division, floats, libm, memory

# The IR instruction or intrinsic that each operation on floats stands for.
CONSTRUCTS: Final = {
    **{op: f"llvm.{name}" for name, op in intrinsics.FLOAT.items()},
    **{op: name for name, op in values.FLOATING.items()},
    G.FCMP: "fcmp",
}


def _is_double(q: Query) -> bool:
    """Whether the result or the argument is a float wider than a word. A capital in a signature stands for a float."""
    gives_float = q.op.results == "A" or q.op is G.LIBM
    takes_float = q.op.arguments.endswith("B")
    return (gives_float and q.first.lane_bits > SINGLE.bits) or (takes_float and q.second.lane_bits > SINGLE.bits)


def _refuse_double(b: Legalizer, i: Instr) -> Reg | None:
    if i.op is G.LIBM:
        construct = "frem" if i.word(0) == "fmod" else f"llvm.{i.word(0)}"
    else:
        construct = CONSTRUCTS.get(i.op, "a conversion")
    raise unsupported(f"arithmetic on double or wider floats ({construct})")


def _always(q: Query) -> bool:
    return True


def declare_legality(features: frozenset[str]) -> Legality:
    rules = Legality([S32])
    arithmetic = [op for op in G.BY_NAME.values() if op.lanewise and op not in ON_BITS]
    rules.on(*arithmetic).custom_if(_refuse_double, _is_double)
    rules.on(G.LOAD).custom_if(memory.load, _always)
    rules.on(G.STORE).custom_if(memory.store, _always)
    rules.on(G.ATOMIC_LOAD, G.ATOMIC_STORE, G.ATOMICRMW, G.ATOMIC_CMPXCHG).custom_if(atomics.legalize, _always)
    rules.on(G.ADD, G.SUB, G.MUL, G.UMULH, G.SMULH, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR).legal(S32)
    rules.on(G.FSHL, G.FSHR, G.ROTR, G.SMIN, G.SMAX, G.UMIN, G.UMAX, G.ABS, G.UADDSAT, G.USUBSAT).legal(S32)
    rules.on(G.CTLZ, G.CTTZ, G.CTPOP, G.BSWAP, G.BITREVERSE, G.SEXT_INREG).legal(S32)
    rules.on(G.ICMP, G.FCMP, G.SELECT, G.GLOBAL_VALUE, G.FENCE).legal(S32)
    rules.on(G.UDIV, G.SDIV, G.UREM, G.SREM).custom(division.divide, S32).custom(division.divide_wide, S64)
    rules.on(G.FADD, G.FSUB, G.FMUL, G.FNEG, G.FABS, G.FCOPYSIGN, G.FSQRT, G.FMINNUM, G.FMAXNUM).legal(S32)
    rules.on(G.FCEIL, G.FFLOOR, G.FRINT, G.FNEARBYINT, G.INTRINSIC_TRUNC, G.INTRINSIC_ROUNDEVEN).legal(S32)
    rules.on(G.FP16_TO_FP, G.FP_TO_FP16).legal(S32)
    rules.on(G.FPTOSI, G.FPTOUI).legal(S32).custom(inline_conversion, (S64, S32))
    rules.on(G.SITOFP, G.UITOFP).legal(S32).custom(inline_conversion, (S32, S64))
    rules.on(G.FDIV).custom(floats.divide, S32)
    rules.on(G.INTRINSIC_ROUND).custom(floats.round_half_away, S32)
    rules.on(G.LIBM).custom(libm.expand, S32)
    if "fma" in features:
        rules.on(G.FMA).legal(S32)
    rules.on(G.FMA).custom(floats.fused_multiply_add, S32).custom(floats.fused_halves, S16)
    return rules
