"""Which generic operations are legal, by the features. `neon` has those on vectors, and `atomics` the atomic ones."""

from __future__ import annotations

from typing import Final

from pyllc.isel.legality import Legality
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S32, S64, scalar
from pyllc.targets.aarch64.isel import atomics, halves, neon
from pyllc.targets.aarch64.registers import VECTORS

SCALARS: Final = [S32, S64]
# The float predicates that have no condition code. Each holds where one of two others does.
SPLIT_PREDICATES: Final = {"one": ("olt", "ogt"), "ueq": ("oeq", "uno")}


def legality_for(features: frozenset[str]) -> Legality:
    has_neon = "neon" in features
    rules = Legality(SCALARS + VECTORS if has_neon else SCALARS)
    rules.accesses(unaligned="strict-align" not in features)
    rules.on(G.INTRINSIC, G.INTRINSIC_W_SIDE_EFFECTS, G.TLS_ADDRESS).legal()
    atomics.declare(rules, features)
    if has_neon:
        neon.declare(rules, has_halves="fullfp16" in features)
    _declare_integers(rules)
    if "fp-armv8" in features:
        _declare_floats(rules)
    if "fullfp16" in features:
        halves.declare(rules)
    return rules


def _declare_integers(rules: Legality) -> None:
    rules.on(G.ADD, G.SUB, G.MUL, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, G.ROTR, G.UDIV, G.SDIV).legal(*SCALARS)
    rules.on(G.ABS, G.CTLZ, G.BSWAP, G.BITREVERSE, G.SEXT_INREG, G.GLOBAL_VALUE, G.BRJT, G.BRINDIRECT).legal(*SCALARS)
    rules.on(G.UMULH, G.SMULH).legal(S64).widen(S32, S64)
    rules.on(G.ANYEXT, G.ZEXT, G.SEXT).legal((S64, S32))
    rules.on(G.TRUNC).legal((S32, S64))
    rules.on(G.ICMP).legal((S32, S32), (S32, S64))
    rules.on(G.SELECT).legal((S32, S32), (S64, S32))


def _declare_floats(rules: Legality) -> None:
    conversions = [(result, source) for result in SCALARS for source in SCALARS]
    rules.on(G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FMA, G.FNEG, G.FABS, G.FSQRT).legal(*SCALARS)
    rules.on(G.FMINNUM, G.FMAXNUM, G.FMINIMUM, G.FMAXIMUM, G.FCEIL, G.FFLOOR, G.FRINT, G.FNEARBYINT).legal(*SCALARS)
    rules.on(G.INTRINSIC_TRUNC, G.INTRINSIC_ROUND, G.INTRINSIC_ROUNDEVEN).legal(*SCALARS)
    rules.on(G.FPTOSI, G.FPTOUI, G.FPTOSI_SAT, G.FPTOUI_SAT, G.SITOFP, G.UITOFP).legal(*conversions)
    rules.on(G.FPEXT, G.FPTRUNC, G.FP16_TO_FP, G.FP_TO_FP16).legal(*conversions)
    rules.on(G.FP_TO_FP16).libcall((S32, scalar(128)))
    rules.on(G.FCMP).custom(_float_compare, (S32, S32), (S32, S64))


def _float_compare(b: Legalizer, inst: Instr) -> Reg:
    predicate, x, y = inst.word(0), inst.reg(1), inst.reg(2)
    if predicate not in SPLIT_PREDICATES:
        return inst.dest
    first, second = SPLIT_PREDICATES[predicate]
    return b.or_(b.again(inst, inst.ty, [first, x, y]), b.again(inst, inst.ty, [second, x, y]))
