"""Expands the operations that only regroup bits: G_BITCAST, G_MERGE_VALUES and G_UNMERGE_VALUES."""

from __future__ import annotations

from pyllc.isel.legalize.expander import Expander
from pyllc.isel.plans import SPLIT
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import LLT, is_power_of_two, scalar


def _has_halves(ty: LLT) -> bool:
    return not ty.vector or ty.lanes % 2 == 0


def bitcast(b: Expander, i: Instr) -> Reg:
    """By halves; else between vectors by way of an integer; and that by way of a vector register, or lane by lane."""
    x, ty = i.reg(0), i.ty
    kinds = (b.plans.of(x.ty).kind, b.plans.of(ty).kind)
    if SPLIT in kinds and _has_halves(x.ty) and _has_halves(ty):
        half = x.ty.lanes // 2
        halves = [b.subvector(x, 0, half), b.subvector(x, half, half)] if half else b.unmerge(x, scalar(ty.bits // 2))
        part = ty.with_lanes(ty.lanes // 2) if ty.vector else scalar(ty.bits // 2)
        return b.join(ty, [b.bitcast(each, part) for each in halves])
    if x.ty.vector and ty.vector:
        return b.bitcast(b.bitcast(x, scalar(ty.bits)), ty)
    lanes = x.ty if x.ty.vector else ty
    piece = scalar(min(ty.bits, b.plans.word.bits))
    room = _register_for(b, lanes, piece)
    if room is None:
        return b.join(ty, b.lanes(x) if x.ty.vector else b.unmerge(x, ty.element))
    pieces = piece.with_lanes(room.bits // piece.bits)
    count = ty.bits // piece.bits
    if ty.vector:
        whole = b.join(pieces, b.unmerge(x, piece) + [b.undef(piece)] * (pieces.lanes - count))
        return b.subvector(b.bitcast(whole, room), 0, ty.lanes)
    whole = b.bitcast(b.join(room, [x] + [b.undef(x.ty)] * (room.bits // ty.bits - 1)), pieces)
    return b.join(ty, [b.lane(whole, n) for n in range(count)])


def _register_for(b: Expander, lanes: LLT, piece: LLT) -> LLT | None:
    """A vector register with the lanes of a vector that is read or written as scalar pieces."""
    if is_power_of_two(lanes.bits) and lanes.lane_bits < piece.bits:
        for room in b.plans.vectors:
            if room.lane_bits == lanes.lane_bits and room.bits >= lanes.bits:
                return room
    return None


def merge(b: Expander, i: Instr) -> Reg:
    """Joins scalars into one, where they are not the words of its plan."""
    parts, word = i.regs(), b.plans.word
    bits = parts[0].ty.bits
    if bits % word.bits == 0:
        return b.join(i.ty, [each for part in parts for each in b.unmerge(part, word)])
    if word.bits % bits == 0 and i.ty.bits % word.bits == 0 and i.ty is not word:
        step = word.bits // bits
        return b.join(i.ty, [b.join(word, parts[n : n + step]) for n in range(0, len(parts), step)])
    return b.tree(G.OR, [b.shl(b.zext(part, i.ty), n * bits) for n, part in enumerate(parts)])


def unmerge(b: Expander, i: Instr) -> Reg:
    """Cuts a scalar into parts that are not the words of its plan."""
    x, ty, word = i.reg(0), i.ty, b.plans.word
    if x.ty.bits % word.bits == 0 and ty.bits % word.bits == 0:
        words = b.parts(x)
        step = ty.bits // word.bits
        parts = [b.join(ty, words[n : n + step]) for n in range(0, len(words), step)]
    elif x.ty.bits % word.bits == 0 and word.bits % ty.bits == 0 and x.ty is not word:
        parts = [part for each in b.parts(x) for part in b.unmerge(each, ty)]
    else:
        parts = [b.trunc(b.lshr(x, n * ty.bits), ty) for n in range(len(i.defs))]
    for old, new in zip(i.defs[1:], parts[1:], strict=True):
        old.replace_with(new)
    return parts[0]
