"""Merges loads of neighbouring bytes that are put together into a word. Needs legal machine IR, and keeps it so.

p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]      =>      bswap(load i32 p)
"""

from __future__ import annotations

from typing import Final

from pyllc.isel.target import Lowering
from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import base_and_offset
from pyllc.mir.analysis.aliasing import may_conflict
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function

FARTHEST: Final = 64  # In instructions, from the first load down to the last `or`.


def merge_loads(fn: Function, target: Lowering, root: Instr) -> bool:
    """For a G_OR. Gives whether it has been replaced. Selection drops what is then unused."""
    ty = root.ty
    loads: dict[int, Instr] = {}  # By the byte of the result that each gives.
    if ty.vector or not _gather(root, 0, loads) or len(loads) != ty.bytes:
        return False
    ordered = [loads[byte] for byte in range(ty.bytes)]
    is_swapped = not _ascend(ordered)
    if is_swapped:
        ordered.reverse()
    if not _ascend(ordered) or not _can_wait(fn, ordered, root):
        return False
    address, mem = ordered[0].reg(0), ordered[0].memory
    for load in ordered[1:]:
        mem = mem.joined(load.memory)
    if not target.legality.lookup(G.LOAD, ty, address.ty, mem.size, mem.align).legal:
        return False
    if is_swapped and not target.legality.lookup(G.BSWAP, ty, ty).legal:
        return False
    b = Builder(fn)
    b.at(root)
    word = b.load(ty, address, mem)
    root.dest.replace_with(b.unary(G.BSWAP, word) if is_swapped else word)
    root.erase()
    return True


def _gather(inst: Instr, byte: int, loads: dict[int, Instr]) -> bool:
    """Finds the loads behind a value that is shifted up by `byte` bytes. Gives whether it is made of nothing else."""
    op = inst.op
    if op is G.OR:
        return _gather_operand(inst, 0, byte, loads) and _gather_operand(inst, 1, byte, loads)
    if op is G.SHL and inst.reg(1).constant and inst.reg(1).value % 8 == 0:
        return _gather_operand(inst, 0, byte + inst.reg(1).value // 8, loads)
    load = inst.reg(0).made_by(G.ZEXTLOAD) if op is G.ZEXT and inst.reg(0).uses == 1 else inst
    if load is None or load.op is not G.ZEXTLOAD or load.memory.size != 1 or not load.memory.simple:
        return False
    if byte in loads or byte >= inst.ty.bytes:
        return False
    loads[byte] = load
    return True


def _gather_operand(inst: Instr, index: int, byte: int, loads: dict[int, Instr]) -> bool:
    reg: Reg = inst.reg(index)
    return reg.inst is not None and reg.uses == 1 and _gather(reg.inst, byte, loads)


def _ascend(loads: list[Instr]) -> bool:
    """Whether each is at the address after that of the one before it."""
    base, start = base_and_offset(loads[0].reg(0))
    return all([base_and_offset(load.reg(0)) == (base, start + at) for at, load in enumerate(loads)])


def _can_wait(fn: Function, loads: list[Instr], root: Instr) -> bool:
    """Whether the loads could all happen at the root."""
    above, inst = list(loads), root.prev
    for _ in range(FARTHEST):
        if inst is None or not above:
            break
        if inst in above:
            above.remove(inst)
        elif any([may_conflict(fn, load, inst) for load in above]):
            return False
        inst = inst.prev
    return not above
