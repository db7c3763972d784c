"""Merges stores of constants to neighbouring bytes. Needs legal machine IR, and keeps it so.

store i8 1, p;  store i8 2, p + 1      =>      store i16 0x201, p
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import base_and_offset
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.operands import StackObject
from pyllc.mir.types import ones, scalar

LONGEST_RUN: Final = 32  # Each new store is compared with all of its run.
EASY_BITS: Final = 32  # A constant of up to this many bits is never dearer than its two halves.

Run = dict[int, Instr]  # Stores off one base, by offset. They do not overlap, and no other access is among them.


def merge_stores(fn: Function, target: Lowering) -> None:
    for block in fn.blocks:
        run: Run = {}
        run_base: Reg | StackObject | None = None
        for inst in block.instrs():
            if inst.op.pure:
                continue
            if inst.op is not G.STORE or not inst.memory.simple:
                run_base = None
                continue
            base, offset = base_and_offset(inst.reg(1))
            if base is not run_base or len(run) > LONGEST_RUN or _overlaps(run, offset, inst.memory.size):
                run, run_base = {}, base
            run[offset] = inst
            merged: int | None = offset
            while merged is not None:
                merged = _merge_with_neighbour(fn, target, run, merged)


def _overlaps(run: Run, offset: int, size: int) -> bool:
    return any([at < offset + size and offset < at + store.memory.size for at, store in run.items()])


def _merge_with_neighbour(fn: Function, target: Lowering, run: Run, offset: int) -> int | None:
    """Merges the newest store of a run with one of its size, in the newest one's place. Gives the merged offset."""
    last = run[offset]
    size = last.memory.size
    for start in (offset - size, offset):
        low, high = run.get(start), run.get(start + size)
        if low is None or high is None or low.memory.size != high.memory.size:
            continue
        value = _joined(low.reg(0), high.reg(0), 8 * size)
        if value is None or 2 * size > target.plans.word.bytes:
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
    return None


def _joined(low: Reg, high: Reg, bits: int) -> int | None:
    """Two constants of `bits` bits as one, if that is as easy to make as one of them."""
    if not low.constant or not high.constant or low.ty.vector or high.ty.vector:
        return None
    lower, upper = low.value & ones(bits), high.value & ones(bits)
    easy = 2 * bits <= EASY_BITS or not lower or not upper or lower == upper == ones(bits)
    return upper << bits | lower if easy else None
