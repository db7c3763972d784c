"""Expands memcpy, memmove and memset: into loads and stores where they are short, and else into a call."""

from __future__ import annotations

from pyllc.ir import types
from pyllc.isel.legalize.expander import Expander
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.flags import INLINE
from pyllc.mir.memory import Memory
from pyllc.mir.types import LLT, S8, S32, log2, ones, scalar
from pyllc.support.errors import unsupported


def _chunks(b: Expander, size: int, align: int, pointer: LLT, overlap: bool, most: int) -> list[tuple[int, LLT]] | None:
    """Offsets and types that cover `size` bytes in accesses that the target has, or None if more than `most`."""
    widths = [ty for ty in b.plans.vectors[-1:] if ty.bits > b.plans.word.bits and b.fn.may_borrow_float_registers]
    widths += [scalar(b.plans.word.bits >> n) for n in range(log2(b.plans.word.bytes) + 1)]

    def usable(ty: LLT, offset: int) -> bool:
        known = min(align, offset & -offset) if offset else align
        register = b.plans.leaf_types(ty)[0]
        return 8 * known >= ty.bits or b.legality.lookup(G.STORE, register, pointer, ty.bytes, known).legal

    chunks: list[tuple[int, LLT]] = []
    at = 0
    while at < size and len(chunks) <= most:
        ty = next(ty for ty in widths if ty.bits <= 8 * (size - at) and usable(ty, at))
        if overlap and ty.bits < 8 * (size - at):  # One access that ends at the end, where that takes the place of two.
            for last in reversed(widths):
                if size - at < last.bytes <= size and usable(last, size - last.bytes):
                    at = size - last.bytes
                    ty = last
                    break
        chunks.append((at, ty))
        at += ty.bytes
    return chunks if len(chunks) <= most else None


def transfer(b: Expander, i: Instr) -> None:
    dest = i.reg(0)
    length = i.reg(2)
    mem = i.memory
    inline = i.flags & INLINE != 0
    most = b.lowering.inline_copies
    if b.fn.for_size or not b.fn.level:
        most //= 2
    if length.constant:
        align = mem.align if i.op is G.MEMSET else min(mem.align, i.imm(3))
        chunks = _chunks(b, length.value, align, dest.ty, not mem.volatile, length.value if inline else most)
        if chunks is not None:
            _in_line(b, i, chunks)
            return
    if inline:
        raise unsupported("an inline copy of a variable length")
    source, source_type = (b.zext(i.reg(1), S32), types.I32) if i.op is G.MEMSET else (i.reg(1), types.PTR)
    parameters = [types.PTR, source_type, types.integer(length.ty.bits)]
    b.calls.library(i.op.name.removeprefix("G_").lower(), types.VOID, parameters, [dest, source, length])


def _in_line(b: Expander, i: Instr, chunks: list[tuple[int, LLT]]) -> None:
    """A memmove loads everything before it stores. The others go two accesses at a time, which a target may pair."""
    dest, source, mem = i.reg(0), i.reg(1), i.memory
    reading = Memory(0, i.imm(3), source.ty.space, mem.volatile)
    batch = max(len(chunks), 1) if i.op is G.MEMMOVE else 2
    for start in range(0, len(chunks), batch):
        group = chunks[start : start + batch]
        if i.op is G.MEMSET:
            values = [_repeated(b, source, ty) for _, ty in group]
        else:
            values = [b.load(ty, b.offset(source, at), reading.part(at, ty.bytes)) for at, ty in group]
        for (at, ty), value in zip(group, values, strict=True):
            b.store(value, b.offset(dest, at), mem.part(at, ty.bytes))


def _repeated(b: Expander, byte: Reg, ty: LLT) -> Reg:
    """A value with this byte in each of its bytes."""
    if ty.vector:
        return b.bitcast(b.splat(S8.with_lanes(ty.bytes), byte), ty)
    return b.mul(b.zext(byte, ty), ones(ty.bits) // 255)
