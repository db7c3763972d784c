"""Which generic operations are legal in NEON's registers.

A custom action gives the instruction's own result to keep it, or `b.default` to leave it to the shared legalizer.
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.legality import Legality
from pyllc.isel.legalize import lower
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.isel.legalize.shuffles import mask_of
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.predicates import FLOAT_INVERSE
from pyllc.mir.types import LLT, S32, S64, vector
from pyllc.targets.aarch64.registers import HALF_VECTORS, V2S64, VECTORS
from pyllc.targets.aarch64.rules.permutes import run_start, search
from pyllc.targets.aarch64.rules.shuffles import MOST_STEPS_FOR_ONE
from pyllc.targets.aarch64.rules.vectors import fits_half_lanes, narrowed

V8S8: Final = vector(8, 8)
V16S8: Final = vector(16, 8)
NARROW: Final = [ty for ty in VECTORS if ty.lane_bits < 64]
HALF_FLOATS: Final = [ty for ty in VECTORS if ty.lane_bits == 16]
FLOATS: Final = [ty for ty in VECTORS if ty.lane_bits >= 32]
INTEGER_EXTREMES: Final = ("G_SMIN", "G_SMAX", "G_UMIN", "G_UMAX")
PAIRWISE_FLOAT_OPERATIONS: Final = ("G_FADD", "G_FMINNUM", "G_FMAXNUM", "G_FMINIMUM", "G_FMAXIMUM")
POPULATION_BITS: Final = 7  # That hold a count of up to 64.


def _access_lane(b: Legalizer, inst: Instr) -> Reg | None:
    """Keeps an insertion or an extraction whose lane is a constant."""
    lane = inst.reg(-1)
    if not lane.constant:
        return b.default(inst)
    return inst.dest if lane.value < inst.reg(0).ty.lanes else b.undef(inst.ty)


def _subvector(b: Legalizer, inst: Instr) -> Reg | None:
    """Keeps the extraction of half a register that lies wholly within it."""
    return inst.dest if inst.imm(1) <= inst.ty.lanes else b.default(inst)


def _float_compare(b: Legalizer, inst: Instr) -> Reg:
    """Makes every compare of `oeq`, `olt`, `ole`, `ogt` and `oge`, which alone have instructions."""
    predicate, x, y = inst.word(0), inst.reg(1), inst.reg(2)
    if predicate.startswith("u"):
        return b.not_(b.again(inst, inst.ty, [FLOAT_INVERSE[predicate], x, y]))
    if predicate in ("one", "ord"):
        less = b.again(inst, inst.ty, ["olt", x, y])
        greater = b.again(inst, inst.ty, ["ogt" if predicate == "one" else "oge", x, y])
        return b.or_(less, greater)
    return inst.dest


def _multiply_doublewords(b: Legalizer, inst: Instr) -> Reg | None:
    """NEON multiplies 64-bit lanes only where both factors fit in 32 bits."""
    factors = inst.regs()
    for extend, name in ((G.ZEXT, "G_UMULL"), (G.SEXT, "G_SMULL")):
        if all([fits_half_lanes(factor, extend, b.machine) for factor in factors]):
            return b.make(b.machine.isa[name], inst.ty, [narrowed(b, factor) for factor in factors])
    return b.default(inst)


def _as_bytes(b: Legalizer, x: Reg) -> Reg:
    return b.bitcast(x, vector(x.ty.bytes, 8))


def _reverse_in_lanes(b: Legalizer, inst: Instr) -> Reg:
    """G_BSWAP reverses the bytes of each lane, and G_BITREVERSE then the bits of each byte."""
    x = b.unary(b.machine.isa[f"G_REV{inst.ty.lane_bits}"], _as_bytes(b, inst.reg(0)))
    if inst.op is G.BITREVERSE:
        x = b.unary(G.BITREVERSE, x)
    return b.bitcast(x, inst.ty)


def _count_lane_bits(b: Legalizer, inst: Instr) -> Reg:
    """G_CTPOP of a vector: counts in each byte, and adds neighbours until the lanes are wide enough."""
    counts = b.unary(G.CTPOP, _as_bytes(b, inst.reg(0)))
    while counts.ty is not inst.ty:
        wider = vector(counts.ty.lanes // 2, counts.ty.lane_bits * 2)
        counts = b.make(b.machine.isa["G_UADDLP"], wider, [counts])
    return counts


def _count_scalar_bits(b: Legalizer, inst: Instr) -> Reg | None:
    """G_CTPOP of a scalar: counts in each byte, and adds them all."""
    if not b.fn.may_borrow_float_registers:
        return b.default(inst)
    counts = b.unary(G.CTPOP, _as_bytes(b, b.zext(inst.reg(0), S64)))
    total = b.make(G.VECREDUCE, S32, ["G_ADD", counts])
    return b.zext(b.make(G.ASSERT_ZEXT, S32, [total, POPULATION_BITS]), inst.ty)


def _reduce(b: Legalizer, inst: Instr) -> Reg | None:
    """Keeps a reduction that is one instruction."""
    operation, ty = inst.word(0), inst.reg(1).ty
    if operation in PAIRWISE_FLOAT_OPERATIONS:
        native = ty.lanes == 2
    elif operation in INTEGER_EXTREMES:
        native = ty is not V2S64
    else:
        native = operation == "G_ADD"
    return inst.dest if native else b.default(inst)


def _shuffle_to_half(b: Legalizer, inst: Instr) -> Reg | None:
    """A shuffle of whole registers may only take a half of one."""
    x = inst.reg(0)
    y = inst.reg(1)
    start = run_start(mask_of(inst))
    if start is None or start % inst.ty.lanes:
        return b.default(inst)
    return b.subvector(x if start < x.ty.lanes else y, start % x.ty.lanes, inst.ty.lanes)


def _shuffle_to_whole(b: Legalizer, inst: Instr) -> Reg | None:
    """A shuffle of half registers takes them as they lie, in two whole ones, if a few permutes then do it."""
    x, y, mask = inst.reg(0), inst.reg(1), mask_of(inst)
    count = x.ty.lanes
    spread = [lane + count if lane >= count else lane for lane in mask]
    concatenates = run_start(mask) == 0
    if concatenates or search(tuple(spread), x.ty.lane_bits, MOST_STEPS_FOR_ONE) is None:
        return b.default(inst)
    x = b.join(inst.ty, [x, b.undef(x.ty)])
    y = b.join(inst.ty, [y, b.undef(y.ty)])
    return b.shuffle(x, y, spread)


def declare(rules: Legality, has_halves: bool) -> None:
    """A pair of types is that of the result, and that of an operand."""
    _declare_integers(rules)
    _declare_floats(rules, HALF_FLOATS + FLOATS if has_halves else FLOATS)
    _declare_lane_moves(rules)


def _declare_integers(rules: Legality) -> None:
    widening = [(half.with_lane_bits(2 * half.lane_bits), half) for half in HALF_VECTORS]
    rules.on(G.ADD, G.SUB, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, G.ABS).legal(*VECTORS)
    rules.on(G.UADDSAT, G.SADDSAT, G.USUBSAT, G.SSUBSAT).legal(*VECTORS)
    rules.on(G.MUL, G.SMIN, G.SMAX, G.UMIN, G.UMAX, G.CTLZ).legal(*NARROW)
    rules.on(G.MUL).custom(_multiply_doublewords, V2S64)
    rules.on(G.UMULH, G.SMULH).custom(lower.lower, *NARROW).scalarize(V2S64)
    rules.on(G.CTPOP, G.BITREVERSE).legal(V8S8, V16S8)
    rules.on(G.BITREVERSE, G.BSWAP).custom(_reverse_in_lanes, *VECTORS)
    rules.on(G.CTPOP).custom(_count_lane_bits, *VECTORS).custom(_count_scalar_bits, S32, S64)
    rules.on(G.ICMP, G.SELECT).legal(*[(ty, ty) for ty in VECTORS])
    rules.on(G.ANYEXT, G.ZEXT, G.SEXT).legal(*widening)
    rules.on(G.TRUNC).legal(*[(narrow, wide) for wide, narrow in widening])


def _declare_floats(rules: Legality, floats: list[LLT]) -> None:
    same = [(ty, ty) for ty in floats]
    widening = [(vector(4, 32), vector(4, 16)), (V2S64, vector(2, 32))]
    rules.on(G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FMA, G.FNEG, G.FABS, G.FSQRT).legal(*floats)
    rules.on(G.FMINNUM, G.FMAXNUM, G.FMINIMUM, G.FMAXIMUM, G.FCEIL, G.FFLOOR, G.FRINT, G.FNEARBYINT).legal(*floats)
    rules.on(G.INTRINSIC_TRUNC, G.INTRINSIC_ROUND, G.INTRINSIC_ROUNDEVEN).legal(*floats)
    rules.on(G.FPTOSI, G.FPTOUI, G.FPTOSI_SAT, G.FPTOUI_SAT, G.SITOFP, G.UITOFP).legal(*same)
    rules.on(G.FPEXT).legal(*widening)
    rules.on(G.FPTRUNC).legal(*[(narrow, wide) for wide, narrow in widening])
    rules.on(G.FCMP).custom(_float_compare, *same)


def _declare_lane_moves(rules: Legality) -> None:
    from_scalar = [(ty, S64 if ty.lane_bits == 64 else S32) for ty in VECTORS]
    to_scalar = [(lane, ty) for ty, lane in from_scalar]
    to_half = [(half, half.with_lanes(2 * half.lanes)) for half in HALF_VECTORS]
    to_whole = [(whole, half) for half, whole in to_half]
    rules.on(G.BUILD_VECTOR).legal(*from_scalar)
    rules.on(G.INSERT_VECTOR_ELT).custom(_access_lane, *from_scalar)
    rules.on(G.EXTRACT_VECTOR_ELT).custom(_access_lane, *to_scalar)
    rules.on(G.VECREDUCE).custom(_reduce, *to_scalar)
    rules.on(G.CONCAT_VECTORS).legal(*to_whole)
    rules.on(G.EXTRACT_SUBVECTOR).custom(_subvector, *to_half)
    rules.on(G.SHUFFLE_VECTOR).legal(*[(ty, ty) for ty in VECTORS])
    rules.on(G.SHUFFLE_VECTOR).custom(_shuffle_to_half, *to_half).custom(_shuffle_to_whole, *to_whole)
