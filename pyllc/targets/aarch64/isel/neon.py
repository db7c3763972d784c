"""What is legal in NEON's registers."""

from __future__ import annotations

from typing import Final

from pyllc.isel.legality import Legality
from pyllc.isel.legalize import lower
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.predicates import FLOAT_INVERSE
from pyllc.mir.types import LLT, S32, S64, vector
from pyllc.targets.aarch64.registers import FULL_VECTORS, HALF_VECTORS
from pyllc.targets.aarch64.rules.operands import is_extended, narrowed
from pyllc.targets.aarch64.rules.shuffles import legalize_shuffle

TYPES: Final = HALF_VECTORS + FULL_VECTORS
NARROW: Final = [ty for ty in TYPES if ty.lane_bits < 64]
FLOATS: Final = [ty for ty in TYPES if ty.lane_bits >= 32]
V8S8: Final = vector(8, 8)
V2S64: Final = vector(2, 64)
REDUCTIONS: Final = ("G_ADD", "G_SMIN", "G_SMAX", "G_UMIN", "G_UMAX")
PAIRWISE: Final = ("G_FADD", "G_FMINNUM", "G_FMAXNUM", "G_FMINIMUM", "G_FMAXIMUM")


def _carrier(ty: LLT) -> LLT:
    return S64 if ty.lane_bits == 64 else S32


def _constant_lane(b: Legalizer, i: Instr) -> Reg | None:
    index, whole = i.reg(-1), i.reg(0).ty
    return b.default(i) if not index.constant else i.dest if index.value < whole.lanes else b.undef(i.ty)


def _subvector(b: Legalizer, i: Instr) -> Reg | None:
    return i.dest if i.imm(1) <= i.ty.lanes else b.default(i)


def _float_compare(b: Legalizer, i: Instr) -> Reg:
    """Only the ordered relations have instructions."""
    predicate, x, y = i.word(0), i.reg(1), i.reg(2)
    if predicate.startswith("u"):
        return b.not_(b.again(i, i.ty, [FLOAT_INVERSE[predicate], x, y]))
    if predicate == "one" or predicate == "ord":
        return b.or_(b.again(i, i.ty, ["olt", x, y]), b.again(i, i.ty, ["ogt" if predicate == "one" else "oge", x, y]))
    return i.dest


def _long_multiply(b: Legalizer, i: Instr) -> Reg | None:
    """There is none for 64-bit lanes, but for one of 32-bit halves."""
    for extend, name in ((G.ZEXT, "G_UMULL"), (G.SEXT, "G_SMULL")):
        if all([is_extended(x, extend, b.machine, True) for x in i.regs()]):
            return b.make(b.machine.isa[name], i.ty, [narrowed(b, x) for x in i.regs()])
    return b.default(i)


def _on_bytes(b: Legalizer, i: Instr) -> Reg:
    """G_BSWAP, G_BITREVERSE and G_CTPOP."""
    ty, isa = i.ty, b.machine.isa
    x = b.bitcast(i.reg(0), vector(ty.bits // 8, 8))
    if i.op is not G.CTPOP:
        x = b.unary(isa[f"G_REV{ty.lane_bits}"], x)
        return b.bitcast(x if i.op is G.BSWAP else b.unary(i.op, x), ty)
    x = b.unary(i.op, x)
    while x.ty is not ty:
        x = b.make(isa["G_UADDLP"], vector(x.ty.lanes // 2, x.ty.lane_bits * 2), [x])
    return x


def _count_bits(b: Legalizer, i: Instr) -> Reg:
    total = b.make(G.VECREDUCE, S32, ["G_ADD", b.unary(G.CTPOP, b.bitcast(b.zext(i.reg(0), S64), V8S8))])
    return b.zext(b.make(G.ASSERT_ZEXT, S32, [total, 7]), i.ty)


def _reduce(b: Legalizer, i: Instr) -> Reg | None:
    name, ty = i.word(0), i.reg(1).ty
    native = (ty.lanes == 2 if name in PAIRWISE else name in REDUCTIONS) and (
        ty is not V2S64 or name not in REDUCTIONS[1:]
    )
    return i.dest if native else b.default(i)


def declare(rules: Legality) -> None:
    same, with_carriers = [(ty, ty) for ty in TYPES], [(ty, _carrier(ty)) for ty in TYPES]
    doubled = [(half.with_lane_bits(2 * half.lane_bits), half) for half in HALF_VECTORS]
    halves = [(half, half.with_lanes(2 * half.lanes)) for half in HALF_VECTORS]
    wholes, floats = [(whole, half) for half, whole in halves], [(ty, ty) for ty in FLOATS]
    rules.on(G.ADD, G.SUB, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, G.ABS).legal(*TYPES)
    rules.on(G.UADDSAT, G.SADDSAT, G.USUBSAT, G.SSUBSAT).legal(*TYPES)
    rules.on(G.MUL, G.SMIN, G.SMAX, G.UMIN, G.UMAX, G.CTLZ).legal(*NARROW)
    rules.on(G.MUL).custom(_long_multiply, V2S64)
    rules.on(G.UMULH, G.SMULH).custom(lower.lower, *NARROW).scalarize(V2S64)
    rules.on(G.CTPOP, G.BITREVERSE).legal(V8S8, vector(16, 8))
    rules.on(G.CTPOP, G.BITREVERSE, G.BSWAP).custom(_on_bytes, *TYPES)
    rules.on(G.CTPOP).custom(_count_bits, S32, S64)
    rules.on(G.ICMP, G.SELECT).legal(*same)
    rules.on(G.ANYEXT, G.ZEXT, G.SEXT).legal(*doubled)
    rules.on(G.TRUNC).legal(*[(half, wide) for wide, half in doubled])

    rules.on(G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FMA, G.FNEG, G.FABS, G.FSQRT).legal(*FLOATS)
    rules.on(G.FMINNUM, G.FMAXNUM, G.FMINIMUM, G.FMAXIMUM, G.FCEIL, G.FFLOOR, G.FRINT, G.FNEARBYINT).legal(*FLOATS)
    rules.on(G.INTRINSIC_TRUNC, G.INTRINSIC_ROUND, G.INTRINSIC_ROUNDEVEN).legal(*FLOATS)
    rules.on(G.FPTOSI, G.FPTOUI, G.FPTOSI_SAT, G.FPTOUI_SAT, G.SITOFP, G.UITOFP).legal(*floats)
    rules.on(G.FPEXT).legal(*doubled[1:])
    rules.on(G.FPTRUNC).legal(*[(half, wide) for wide, half in doubled[1:]])
    rules.on(G.FCMP).custom(_float_compare, *floats)

    rules.on(G.BUILD_VECTOR).legal(*with_carriers)
    rules.on(G.INSERT_VECTOR_ELT).custom(_constant_lane, *with_carriers)
    rules.on(G.EXTRACT_VECTOR_ELT).custom(_constant_lane, *[(lane, ty) for ty, lane in with_carriers])
    rules.on(G.VECREDUCE).custom(_reduce, *[(lane, ty) for ty, lane in with_carriers])
    rules.on(G.CONCAT_VECTORS).legal(*wholes)
    rules.on(G.EXTRACT_SUBVECTOR).custom(_subvector, *halves)
    rules.on(G.SHUFFLE_VECTOR).legal(*same).custom(legalize_shuffle, *halves, *wholes)
