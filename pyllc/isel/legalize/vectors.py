"""Splits, pads and scalarizes vector operations, and expands the ones that move lanes."""

from __future__ import annotations

from typing import Final

from pyllc.isel.legalize.expander import Expander
from pyllc.isel.legalize.widen import EXTENSIONS
from pyllc.isel.plans import LEGAL, PAD, SCALARIZE, SPLIT, WIDEN
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import S1, log2, scalar

# On lanes that are all ones or all zeros, these give the same bit, and more targets have them.
MASK_REDUCTIONS: Final = {G.OR: G.UMAX, G.AND: G.UMIN, G.XOR: G.ADD}


def scalarize(b: Expander, i: Instr) -> Reg:
    """A lanewise operation, lane by lane."""
    columns = [b.lanes(arg) if isinstance(arg, Reg) and arg.ty.vector else None for arg in i.args]
    compares = i.op is G.ICMP or i.op is G.FCMP
    lanes = []
    for n in range(i.ty.lanes):
        args = [arg if column is None else column[n] for arg, column in zip(i.args, columns, strict=True)]
        if i.op is G.SELECT and columns[0] is not None:
            args[0] = b.trunc(columns[0][n], S1)
        lanes.append(b.sext(b.again(i, S1 if compares else i.ty.element, args), i.ty.element))
    return b.join(i.ty, lanes)


def split(b: Expander, i: Instr) -> Reg:
    """A lanewise operation, half by half."""
    half = i.ty.lanes // 2
    first = i.args[0]
    if half == 1:
        return scalarize(b, i)
    extends = i.op in (G.ANYEXT, G.ZEXT, G.SEXT)
    if extends and isinstance(first, Reg) and b.plans.holds(first.ty) and not b.plans.holds(first.ty.with_lanes(half)):
        # The operand's halves would have to be widened: extend it a step first.
        return b.resize(i.op, b.resize(i.op, first, first.ty.with_lane_bits(2 * first.ty.lane_bits)), i.ty)
    halves = []
    for start in (0, half):
        args = [b.subvector(arg, start, half) if isinstance(arg, Reg) and arg.ty.vector else arg for arg in i.args]
        halves.append(b.again(i, i.ty.with_lanes(half), args))
    return b.join(i.ty, halves)


def pad(b: Expander, i: Instr) -> Reg:
    """A lanewise operation, on more lanes. What may trap or call gets only the real ones."""
    if i.op is G.LIBM or (i.op.slow and not b.legality.supports(i.op, b.plans.of(i.ty).part)):
        return scalarize(b, i)
    args = [b.parts(arg)[0] if isinstance(arg, Reg) and arg.ty.vector else arg for arg in i.args]
    return b.subvector(b.again(i, b.plans.of(i.ty).part, args), 0, i.ty.lanes)


def build(b: Expander, i: Instr) -> Reg:
    """G_BUILD_VECTOR, by its type's plan; where a register holds it, by inserting one lane after another."""
    ty, lanes, plan = i.ty, i.regs(), b.plans.of(i.ty)
    if plan.kind == SCALARIZE:
        return b.join(ty, [b.trunc(lane, ty.element) for lane in lanes])
    if plan.kind == PAD:
        return b.subvector(
            b.join(plan.part, lanes + [b.undef(lanes[0].ty)] * (plan.part.lanes - ty.lanes)), 0, ty.lanes
        )
    if plan.kind == SPLIT:
        return b.join(ty, [b.join(plan.part, lanes[: ty.lanes // 2]), b.join(plan.part, lanes[ty.lanes // 2 :])])
    carrier = b.plans.leaf_types(scalar(max(lanes[0].ty.bits, plan.part.lane_bits)))[0]
    if plan.kind == WIDEN or carrier is not lanes[0].ty:
        widened = {lane: b.anyext(lane, carrier) for lane in dict.fromkeys(lanes)}
        return b.trunc(b.join(plan.part, [widened[lane] for lane in lanes]), ty)
    result = b.undef(ty)
    for n, lane in enumerate(lanes):
        if not lane.undefined:
            result = b.make(G.INSERT_VECTOR_ELT, ty, [result, lane, b.const(b.fn.word, n)])
    return result


def concatenate(b: Expander, i: Instr) -> Reg:
    """G_CONCAT_VECTORS, two parts at a time, or else lane by lane."""
    parts = i.regs()
    plan = b.plans.of(i.reg(0).ty)
    if len(parts) > 2 and len(parts) % 2 == 0:
        half = i.ty.with_lanes(i.ty.lanes // 2)
        return b.join(i.ty, [b.join(half, parts[: len(parts) // 2]), b.join(half, parts[len(parts) // 2 :])])
    if len(parts) == 2 and plan.kind == WIDEN:
        return b.trunc(b.join(plan.part.with_lanes(i.ty.lanes), [b.parts(part)[0] for part in parts]), i.ty)
    return b.join(i.ty, [lane for part in parts for lane in b.lanes(part)])


def subvector(b: Expander, i: Instr) -> Reg:
    """G_EXTRACT_SUBVECTOR, from the part of its operand that has the lanes; or else as a shuffle."""
    x, start, ty = i.reg(0), i.imm(1), i.ty
    source = b.plans.of(x.ty)
    result = b.plans.of(ty)
    half = x.ty.lanes // 2
    if source.kind == PAD:
        return b.subvector(b.parts(x)[0], start, ty.lanes)
    if source.kind == SPLIT and start % half + ty.lanes <= half:
        return b.subvector(b.parts(x)[start // half], start % half, ty.lanes)
    if source.kind == WIDEN:
        return b.trunc(b.subvector(b.parts(x)[0], start, ty.lanes), ty)
    if source.kind == LEGAL and result.kind == WIDEN:
        return b.trunc(b.subvector(b.zext(x, result.part.with_lanes(x.ty.lanes)), start, ty.lanes), ty)
    if source.kind == SCALARIZE or source.kind == result.kind == LEGAL:
        return b.join(ty, [b.lane(x, start + n) for n in range(ty.lanes)])
    return b.shuffle(x, b.undef(x.ty), list(range(start, start + ty.lanes)))


def _on_stack(b: Expander, x: Reg, index: Reg) -> tuple[Reg, Reg, Memory]:
    """Stores a vector. Gives the addresses of the copy and of one of its lanes, and the access to the whole."""
    size = x.ty.bits // 8
    address = b.frame_address(b.fn.new_stack_object("local", size, size))
    mem = Memory(size, size)
    b.store(x, address, mem)
    return address, b.offset(address, b.shl(b.and_(index, x.ty.lanes - 1), log2(x.ty.lane_bits // 8))), mem


def extract(b: Expander, i: Instr) -> Reg:
    """G_EXTRACT_VECTOR_ELT. A variable lane of one register is read through the stack; of several, selects pick one."""
    x, index, ty = i.reg(0), i.reg(1), i.ty
    plan, carrier = b.plans.of(x.ty), b.plans.leaf_types(ty)[0]
    if plan.kind == PAD or plan.kind == WIDEN:
        return b.trunc(b.again(i, scalar(max(ty.bits, plan.part.lane_bits)), [b.parts(x)[0], index]), ty)
    if plan.kind == LEGAL and carrier is not ty:
        return b.trunc(b.again(i, carrier, [x, index]), ty)
    if plan.kind == LEGAL:
        size = x.ty.lane_bits // 8
        return b.anyext(b.load(x.ty.element, _on_stack(b, x, index)[1], Memory(size, size)), ty)
    parts, each = b.parts(x), plan.part.lanes
    within = b.and_(index, each - 1)
    choices = [parts[index.value // each]] if index.constant else parts
    values = [b.again(i, ty, [part, within]) if each > 1 else b.anyext(part, ty) for part in choices]
    while len(values) > 1:  # Each bit of the index halves the choices.
        odd = b.icmp("ne", b.and_(index, each), 0)
        last = len(values) - 1
        values = [b.select(odd, values[min(n + 1, last)], values[n]) for n in range(0, last + 1, 2)]
        each = 2 * each
    return values[0]


def insert(b: Expander, i: Instr) -> Reg:
    """G_INSERT_VECTOR_ELT, as for `extract`."""
    x = i.reg(0)
    lane = i.reg(1)
    index = i.reg(2)
    ty = i.ty
    plan = b.plans.of(ty)
    if plan.kind == PAD:
        return b.subvector(b.again(i, plan.part, [b.parts(x)[0], lane, index]), 0, ty.lanes)
    if plan.kind == WIDEN or (plan.kind == LEGAL and not b.plans.holds(lane.ty)):
        carrier = b.plans.leaf_types(scalar(max(lane.ty.bits, plan.part.lane_bits)))[0]
        return b.trunc(b.again(i, plan.part, [b.anyext(x, plan.part), b.anyext(lane, carrier), index]), ty)
    if plan.kind == LEGAL:
        whole, address, mem = _on_stack(b, x, index)
        b.store(lane, address, Memory(ty.lane_bits // 8, ty.lane_bits // 8))
        return b.load(ty, whole, mem)
    parts, each = b.parts(x), plan.part.lanes
    for n, part in enumerate(parts):
        if not index.constant or index.value // each == n:
            changed = b.again(i, part.ty, [part, lane, b.and_(index, each - 1)]) if each > 1 else b.trunc(lane, part.ty)
            parts[n] = b.select(b.icmp("eq", b.lshr(index, log2(each)), n), changed, part)
    return b.join(ty, parts)


def reduce(b: Expander, i: Instr) -> Reg:
    """G_VECREDUCE: on wider lanes, or on the two halves combined, or else as a tree of scalars."""
    op, x, ty = G.BY_NAME[i.word(0)], i.reg(1), i.ty
    plan = b.plans.of(x.ty)
    half = x.ty.lanes // 2
    carrier = b.plans.leaf_types(ty)[0]
    if plan.kind == WIDEN and op in EXTENSIONS:
        extend = G.SEXT if x.ty.lane_bits == 1 else EXTENSIONS[op][0]
        wide = b.widened(x, extend, plan.part)
        if x.ty.lane_bits == 1:
            op = MASK_REDUCTIONS.get(op, op)
        return b.trunc(b.again(i, scalar(max(ty.bits, wide.ty.lane_bits)), [op.name, wide]), ty)
    if plan.kind == LEGAL and carrier is not ty and op in EXTENSIONS:
        return b.trunc(b.again(i, carrier, [op.name, x]), ty)
    if plan.kind == SPLIT or (plan.kind == LEGAL and half > 1 and b.plans.holds(x.ty.with_lanes(half))):
        return b.again(i, ty, [op.name, b.binary(op, b.subvector(x, 0, half), b.subvector(x, half, half))])
    return b.anyext(b.tree(op, b.lanes(x)), ty)
