"""What is legal, by the features; `neon` has the vectors and `system` the atomics."""

from __future__ import annotations

from pyllc.isel.legality import Legality
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S32, S64
from pyllc.targets.aarch64.isel import atomics, neon


def _float_compare(b: Legalizer, i: Instr) -> Reg:
    """Two predicates have no condition code."""
    halves = {"one": ("olt", "ogt"), "ueq": ("oeq", "uno")}.get(i.word(0))
    return i.dest if halves is None else b.or_(*[b.again(i, i.ty, [half, *i.args[1:]]) for half in halves])


def declare(features: frozenset[str]) -> Legality:
    rules = Legality([S32, S64, *(neon.TYPES if "neon" in features else [])])
    scalars = (S32, S64)
    conversions = [(a, b) for a in scalars for b in scalars]
    rules.accesses(unaligned="strict-align" not in features)
    rules.on(G.INTRINSIC, G.INTRINSIC_W_SIDE_EFFECTS).legal()
    atomics.declare(rules)
    if "neon" in features:
        neon.declare(rules)
    rules.on(G.ADD, G.SUB, G.MUL, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, G.ROTR, G.UDIV, G.SDIV).legal(*scalars)
    rules.on(G.ABS, G.CTLZ, G.BSWAP, G.BITREVERSE, G.SEXT_INREG, G.GLOBAL_VALUE, G.BRJT, G.BRINDIRECT).legal(*scalars)
    rules.on(G.UMULH, G.SMULH).legal(S64).widen(S32, S64)
    rules.on(G.ANYEXT, G.ZEXT, G.SEXT).legal((S64, S32))
    rules.on(G.TRUNC).legal((S32, S64))
    rules.on(G.ICMP).legal((S32, S32), (S32, S64))
    rules.on(G.SELECT).legal((S32, S32), (S64, S32))

    if "fp-armv8" not in features:
        return rules
    rules.on(G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FMA, G.FNEG, G.FABS, G.FSQRT).legal(*scalars)
    rules.on(G.FMINNUM, G.FMAXNUM, G.FMINIMUM, G.FMAXIMUM, G.FCEIL, G.FFLOOR, G.FRINT, G.FNEARBYINT).legal(*scalars)
    rules.on(G.INTRINSIC_TRUNC, G.INTRINSIC_ROUND, G.INTRINSIC_ROUNDEVEN).legal(*scalars)
    rules.on(G.FPTOSI, G.FPTOUI, G.FPTOSI_SAT, G.FPTOUI_SAT, G.SITOFP, G.UITOFP).legal(*conversions)
    rules.on(G.FPEXT, G.FPTRUNC, G.FP16_TO_FP, G.FP_TO_FP16).legal(*conversions)
    rules.on(G.FCMP).custom(_float_compare, (S32, S32), (S32, S64))
    return rules
