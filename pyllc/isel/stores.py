"""Merges stores of constants to neighbouring bytes. Needs legal machine IR, and keeps it so."""

from __future__ import annotations

from typing import Final

from pyllc.isel.phis import base_and_offset
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Memory, Reg
from pyllc.mir.function import Function
from pyllc.mir.types import ones, scalar

LONGEST_RUN: Final = 32


def merge_stores(fn: Function, target: Lowering) -> None:
    """A run is stores off one base that do not overlap, with no other access between them, so their order is free."""
    for block in fn.blocks:
        run: dict[int, Instr] = {}
        base: object = None
        for inst in block.instrs():
            if inst.op.pure:
                continue
            if inst.op is not G.STORE or not inst.memory.simple:
                base = None
                continue
            place, offset = base_and_offset(inst.reg(1))
            end = offset + inst.memory.size
            if (
                place is not base
                or len(run) > LONGEST_RUN
                or any([at < end and offset < at + s.memory.size for at, s in run.items()])
            ):
                run, base = {}, place
            run[offset] = inst
            while offset in run:
                offset = _merge_with_neighbour(fn, target, run, offset)


def _merge_with_neighbour(fn: Function, target: Lowering, run: dict[int, Instr], offset: int) -> int:
    """Gives the offset of the merged store, or else one that is not in the run."""
    last = run[offset]
    size = last.memory.size
    for start in (offset - size, offset):
        low, high = run.get(start), run.get(start + size)
        if low is None or high is None or low.memory.size != high.memory.size:
            continue
        value = _joined(low.reg(0), high.reg(0), 8 * size)
        if value is None or 16 * size > target.plans.word.bits:
            continue
        ty = target.plans.leaf_types(scalar(16 * size))[0]
        if target.legality.lookup(G.STORE, ty, low.reg(1).ty, 2 * size, low.memory.align).legal:
            b = Builder(fn)
            b.at(last)
            mem = Memory(2 * size, low.memory.align, low.memory.space)
            run[start] = b.emit(G.STORE, [], [b.const(ty, value), low.args[1]], mem)
            del run[start + size]
            low.erase()
            high.erase()
            return start
    return offset + (1 << 40)


def _joined(low: Reg, high: Reg, bits: int) -> int | None:
    """Halves of 32 bits are joined only where the whole is as easy to make as one of them."""
    if not low.constant or not high.constant or low.ty.vector or high.ty.vector:
        return None
    value = low.value & ones(bits) | (high.value & ones(bits)) << bits
    return value if bits < 32 or not value >> bits or not value & ones(bits) or value == ones(2 * bits) else None
