"""Merges stores to neighbouring bytes, and through `load_merge` loads. Needs legal machine IR, and keeps it so.

store i8 1, p;  store i8 2, p + 1           =>      store i16 0x201, p
store i8 x, p;  store i8 x >> 8, p + 1      =>      store i16 x, p
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.combine.load_merge import merge_loads
from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import base_and_offset
from pyllc.mir.analysis.aliasing import may_conflict
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.types import ones, scalar

MOST_WAITING: Final = 32  # Each access is compared with all the stores that wait for a neighbour.
EASY_BITS: Final = 32  # A constant of up to this many bits is never dearer than its two halves.


def merge_stores(fn: Function, target: Lowering) -> None:
    for block in fn.blocks:
        waiting: list[Instr] = []  # The stores that could still move down to here.
        for inst in block.instrs():
            if inst.op.pure and not (inst.op is G.OR and merge_loads(fn, target, inst)):
                continue
            if inst.op.pure:  # A load has taken its place.
                waiting = []
                continue
            if waiting:
                waiting = [store for store in waiting[-MOST_WAITING:] if not may_conflict(fn, store, inst)]
            if inst.op is G.STORE and _is_candidate(inst):
                waiting.append(inst)
                while _merge_newest(fn, target, waiting):
                    pass


def _is_candidate(store: Instr) -> bool:
    """Whether it stores a constant, or a part of a register."""
    value, mem = store.reg(0), store.memory
    return mem.simple and not value.ty.vector and (value.constant or mem.size < value.ty.bytes)


def _merge_newest(fn: Function, target: Lowering, waiting: list[Instr]) -> bool:
    """Merges the last store with a neighbour of its size, by preference the one below it. Gives whether it could."""
    last, size = waiting[-1], waiting[-1].memory.size
    if 2 * size > target.plans.word.bytes:
        return False
    base, offset = base_and_offset(last.reg(1))
    alike = {}
    for store in waiting:
        other_base, other_offset = base_and_offset(store.reg(1))
        if other_base is base and store.memory.size == size:
            alike[other_offset] = store
    for start in (offset - size, offset):
        low = alike.get(start)
        high = alike.get(start + size)
        merged = None if low is None or high is None else _merged(fn, target, low, high, last)
        if merged is not None:
            waiting[:] = [store for store in waiting if store.attached] + [merged]
            return True
    return False


def _merged(fn: Function, target: Lowering, low: Instr, high: Instr, last: Instr) -> Instr | None:
    """One store in the place of the later of two, if the target has it."""
    mem = low.memory.joined(high.memory)
    value = _joined(low.reg(0), high.reg(0), 8 * low.memory.size)
    ty = value.ty if isinstance(value, Reg) else target.plans.leaf_types(scalar(8 * mem.size))[0]
    if value is None or not target.legality.lookup(G.STORE, ty, low.reg(1).ty, mem.size, mem.align).legal:
        return None
    b = Builder(fn)
    b.at(last)
    merged = b.emit(G.STORE, [], [b.operand(value, ty), low.args[1]], mem)
    low.erase()
    high.erase()
    return merged


def _joined(low: Reg, high: Reg, bits: int) -> Reg | int | None:
    """Two values of `bits` bits as one, if that is as easy to make as one of them."""
    if not low.constant or not high.constant:
        (whole, start), (other, other_start) = _shifted_from(low), _shifted_from(high)
        return low if whole is other and other_start == start + bits and 2 * bits <= low.ty.bits else None
    lower = low.value & ones(bits)
    upper = high.value & ones(bits)
    easy = 2 * bits <= EASY_BITS or not lower or not upper or lower == upper == ones(bits)
    return upper << bits | lower if easy else None


def _shifted_from(value: Reg) -> tuple[Reg, int]:
    """The register that a value is a part of, and the bit at which that starts."""
    shift = value.made_by(G.LSHR)
    if shift is not None and shift.reg(1).constant and shift.reg(1).value < value.ty.bits:
        return shift.reg(0), shift.reg(1).value
    return value, 0
