"""Expands loads, stores, block copies and dynamic allocations."""

from __future__ import annotations

from pyllc.errors import unsupported
from pyllc.ir import types
from pyllc.isel.expander import Expander
from pyllc.isel.plans import LEGAL, NARROW, PAD, SPLIT, WIDEN
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Memory, Reg
from pyllc.mir.types import LLT, S8, S32, is_power_of_two, log2, ones, scalar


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
    """Only the top part of a sign-extending load is one itself."""
    top = i.op is G.SEXTLOAD and offset + size == i.memory.size
    op = G.LOAD if 8 * size == ty.bits else G.SEXTLOAD if top else G.ZEXTLOAD
    return b.make(op, ty, [b.offset(i.reg(0), offset)], i.memory.part(offset, size))


def _in_two_halves(b: Expander, ty: LLT, mem: Memory) -> int:
    """For a vector of an odd length: the lanes of two accesses, at its start and its end, that cover it; or 0."""
    plan = b.plans.of(ty)
    return plan.part.lanes // 2 if plan.kind == PAD and ty.lanes > 4 and ty.lane_bits % 8 == 0 and mem.simple else 0


def load(b: Expander, i: Instr) -> Reg:
    ty, size = i.ty, i.memory.size
    plan = b.plans.of(ty)
    if ty.space >= 0 or (ty.vector and not _vector_pieces(b, ty)):
        return b.bitcast(b.load(scalar(ty.bits), i.reg(0), i.memory), ty)
    if plan.kind == WIDEN:
        return b.trunc(_load_part(b, i, plan.part, 0, size), ty)
    if half := _in_two_halves(b, ty, i.memory):
        part, rest = ty.with_lanes(half), ty.lanes - half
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
    value, address, mem = i.reg(0), i.reg(1), i.memory
    ty = value.ty
    plan = b.plans.of(ty)
    if ty.space >= 0 or (ty.vector and not _vector_pieces(b, ty)):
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


def _chunks(b: Expander, size: int, align: int, pointer: LLT, overlap: bool, most: int) -> list[tuple[int, LLT]] | None:
    """Offsets and types that cover `size` bytes in accesses that the target has, or None if more than `most`."""
    widths = [ty for ty in b.plans.vectors[-1:] if ty.bits > b.plans.word.bits]
    widths += [scalar(b.plans.word.bits >> n) for n in range(log2(b.plans.word.bits // 8) + 1)]

    def usable(ty: LLT, offset: int) -> bool:
        known = min(align, offset & -offset) if offset else align
        register = b.plans.leaf_types(ty)[0]
        return 8 * known >= ty.bits or b.legality.lookup(G.STORE, register, pointer, ty.bits // 8, known).legal

    chunks: list[tuple[int, LLT]] = []
    at = 0
    while at < size and len(chunks) <= most:
        ty = next(ty for ty in widths if ty.bits <= 8 * (size - at) and usable(ty, at))
        if overlap and ty.bits < 8 * (size - at):  # One access that ends at the end, where that takes the place of two.
            for last in reversed(widths):
                if size - at < last.bits // 8 <= size and usable(last, size - last.bits // 8):
                    at, ty = size - last.bits // 8, last
                    break
        chunks.append((at, ty))
        at += ty.bits // 8
    return chunks if len(chunks) <= most else None


def transfer(b: Expander, i: Instr) -> None:
    """memcpy, memmove and memset. A flag says that no call may be made."""
    dest, source, length, mem = i.reg(0), i.reg(1), i.reg(2), i.memory
    sets = i.op is G.MEMSET
    most = 1 << 30 if i.flags else b.lowering.inline_copies // (2 if b.fn.small or not b.fn.level else 1)
    align = mem.align if sets else min(mem.align, i.imm(3))
    chunks = _chunks(b, length.value, align, dest.ty, not mem.volatile, most) if length.constant else None
    if chunks is None:
        if i.flags:
            raise unsupported("an inline copy of a variable length")
        second = b.zext(source, S32) if sets else source
        parameters = [types.PTR, types.I32 if sets else types.PTR, types.integer(length.ty.bits)]
        b.calls.library(i.op.name[2:].lower(), types.VOID, parameters, [dest, second, length])
        return
    reading = Memory(0, i.imm(3), max(source.ty.space, 0), mem.volatile)
    batch = len(chunks) if i.op is G.MEMMOVE else 2
    for start in range(0, len(chunks), max(batch, 1)):
        group = chunks[start : start + batch]
        values = [
            _repeated(b, source, ty) if sets else b.load(ty, b.offset(source, at), reading.part(at, ty.bits // 8))
            for at, ty in group
        ]
        for (at, ty), value in zip(group, values, strict=True):
            b.store(value, b.offset(dest, at), mem.part(at, ty.bits // 8))


def _repeated(b: Expander, byte: Reg, ty: LLT) -> Reg:
    if ty.vector:
        return b.bitcast(b.splat(S8.with_lanes(ty.bits // 8), byte), ty)
    return b.mul(b.zext(byte, ty), ones(ty.bits) // 255)


def allocate(b: Expander, i: Instr) -> Reg:
    """The new space lies above the stack arguments of calls, which stay at the bottom of the frame."""
    convention, reserved = b.lowering.convention, b.fn.fact("outgoing")
    top = b.add(b.to_int(b.read(convention.stack_pointer, i.ty)), reserved)
    start = b.and_(b.sub(top, i.reg(0)), -max(i.imm(1), convention.stack_align))
    convention.grow_stack(b, b.sub(start, reserved))
    return b.zext(start, i.ty)
