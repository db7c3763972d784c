"""Expands the loads and stores that a target lacks, and dynamic allocations."""

from __future__ import annotations

from pyllc.isel.legalize.expander import Expander
from pyllc.isel.plans import LEGAL, NARROW, PAD, SPLIT, WIDEN
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import LLT, is_power_of_two, log2, scalar


def _vector_pieces(b: Expander, ty: LLT) -> int:
    """The lanes to access at once, or 0 for the whole as an integer."""
    kind = b.plans.of(ty).kind
    if ty.lane_bits % 8 or kind == WIDEN:
        return 0
    return ty.lanes // 2 if kind == SPLIT else 1


def _first_piece(mem: Memory) -> int:
    """The bytes of the lower part, for an access that has an odd size or is not aligned."""
    return mem.size // 2 if is_power_of_two(mem.size) else 1 << log2(mem.size)


def _load_part(b: Expander, i: Instr, ty: LLT, offset: int, size: int) -> Reg:
    """Loads `size` bytes at `offset` of what `i` loads. Only the top part of a sign-extending load is one itself."""
    top = i.op is G.SEXTLOAD and offset + size == i.memory.size
    op = G.SEXTLOAD if top else G.ZEXTLOAD
    if 8 * size == ty.bits:
        op = G.LOAD
    return b.make(op, ty, [b.offset(i.reg(0), offset)], i.memory.part(offset, size))


def _in_two_halves(b: Expander, ty: LLT, mem: Memory) -> int:
    """For a vector of an odd length: the lanes of two accesses, at its start and its end, that cover it; or 0."""
    plan = b.plans.of(ty)
    return plan.part.lanes // 2 if plan.kind == PAD and ty.lanes > 4 and ty.lane_bits % 8 == 0 and mem.simple else 0


def load(b: Expander, i: Instr) -> Reg:
    """A load in pieces that the target has: by its type's plan, or in halves if it is unaligned or of an odd size."""
    ty, size = i.ty, i.memory.size
    plan = b.plans.of(ty)
    if ty.is_pointer or (ty.vector and not _vector_pieces(b, ty)):
        return b.bitcast(b.load(scalar(ty.bits), i.reg(0), i.memory), ty)
    if plan.kind == WIDEN:
        return b.trunc(_load_part(b, i, plan.part, 0, size), ty)
    if half := _in_two_halves(b, ty, i.memory):
        part = ty.with_lanes(half)
        rest = ty.lanes - half
        low, last = [_load_part(b, i, part, at, part.bits // 8) for at in (0, size - part.bits // 8)]
        high = b.shuffle(last, b.undef(part), [half - rest + n if n < rest else -1 for n in range(half)])
        return b.subvector(b.join(plan.part, [low, high]), 0, ty.lanes)
    if plan.kind == LEGAL and not ty.vector:
        first = _first_piece(i.memory)
        return b.or_(_load_part(b, i, ty, 0, first), b.shl(_load_part(b, i, ty, first, size - first), 8 * first))
    part = ty.with_lanes(_vector_pieces(b, ty)) if ty.vector else plan.part
    step = part.bits // 8
    parts = [_load_part(b, i, part, at, min(step, size - at)) for at in range(0, size, step)]
    if plan.kind == NARROW and len(parts) < plan.count:
        parts += [b.sign_mask(parts[-1]) if i.op is G.SEXTLOAD else b.const(part, 0)] * (plan.count - len(parts))
    return b.join(ty, parts)


def store(b: Expander, i: Instr) -> None:
    """A store in pieces, as for `load`."""
    value, address, mem = i.reg(0), i.reg(1), i.memory
    ty = value.ty
    plan = b.plans.of(ty)
    if ty.is_pointer or (ty.vector and not _vector_pieces(b, ty)):
        b.store(b.bitcast(value, scalar(ty.bits)), address, mem)
    elif plan.kind == WIDEN:
        b.store(b.widened(value, G.ZEXT if ty.bits < 8 * mem.size else G.ANYEXT, plan.part), address, mem)
    elif half := _in_two_halves(b, ty, mem):
        for start in (0, ty.lanes - half):
            at = start * ty.lane_bits // 8
            b.store(b.subvector(value, start, half), b.offset(address, at), mem.part(at, half * ty.lane_bits // 8))
    elif plan.kind == LEGAL and not ty.vector:
        first = _first_piece(mem)
        b.store(value, address, mem.part(0, first))
        b.store(b.lshr(value, 8 * first), b.offset(address, first), mem.part(first, mem.size - first))
    else:
        lanes = _vector_pieces(b, ty)
        parts = [b.subvector(value, n, lanes) for n in range(0, ty.lanes, lanes)] if ty.vector else b.parts(value)
        step = parts[0].ty.bits // 8
        for at in range(0, mem.size, step):
            b.store(parts[at // step], b.offset(address, at), mem.part(at, min(step, mem.size - at)))


def allocate(b: Expander, i: Instr) -> Reg:
    """A dynamic alloca.

    The new space lies above the stack arguments of calls, which stay at the bottom of the frame.
    """
    convention, reserved = b.lowering.convention, b.fn.frame.outgoing_size
    top = b.add(b.to_int(b.read(convention.stack_pointer, i.ty)), reserved)
    start = b.and_(b.sub(top, i.reg(0)), -max(i.imm(1), convention.stack_align))
    convention.grow_stack(b, b.sub(start, reserved))
    return b.zext(start, i.ty)
