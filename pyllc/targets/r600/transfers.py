"""memcpy, memmove and memset as loads and stores, in a loop if there would be many."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.types import S8, S32, vector

MOST_PIECES: Final = 64


def expand_transfers(fn: Function) -> None:
    b, count = Builder(fn), len(fn.blocks)
    for inst in fn.instrs():
        if inst.op is G.MEMCPY or inst.op is G.MEMMOVE or inst.op is G.MEMSET:
            b.at(inst)
            _expand(b, inst)
            inst.erase()
    if len(fn.blocks) > count:
        fn.update_edges()


def _read(b: Builder, i: Instr, offset: Reg, size: int, unit: int) -> Reg:
    """`size` bytes as lanes of `unit` bytes."""
    source, ty = i.reg(1), vector(size // unit, 8 * unit)
    if i.op is G.MEMSET:
        return b.bitcast(b.join(S8.with_lanes(size), [source] * size), ty)
    return b.load(ty, b.offset(source, offset), Memory(size, unit, source.ty.space, i.memory.volatile))


def _write(b: Builder, i: Instr, value: Reg, offset: Reg) -> None:
    mem = Memory(value.ty.bits // 8, value.ty.lane_bits // 8, i.reg(0).ty.space, i.memory.volatile)
    b.store(value, b.offset(i.reg(0), offset), mem)


def _expand(b: Builder, i: Instr) -> None:
    length = i.reg(2)
    unit = min(4, i.memory.align, 4 if i.op is G.MEMSET else i.imm(3), length.value & -length.value or 1)
    if not length.constant or length.value > MOST_PIECES * unit:
        _loop(b, i, unit if length.constant else 1)
        return
    step = length.value if i.op is G.MEMMOVE else 4 * unit
    for at in range(0, length.value, step or 1):
        _write(b, i, _read(b, i, b.const(S32, at), min(step, length.value - at), unit), b.const(S32, at))


def _loop(b: Builder, i: Instr, unit: int) -> None:
    length, first, step = i.reg(2), b.const(S32, 0), b.const(S32, unit)
    if i.op is G.MEMMOVE and i.reg(0).ty is i.reg(1).ty:
        backward = b.icmp("ugt", i.reg(0), i.reg(1))
        first, step = b.select(backward, b.sub(length, unit), 0), b.select(backward, b.neg(step), step)
    start, after, loop = b.block, b.split(), b.fn.new_block()
    b.branch(b.icmp("ne", length, 0), loop, after)
    b.at_end(loop)
    offset, left = b.phi(S32, [first, start]), b.phi(S32, [length, start])
    _write(b, i, _read(b, i, offset.dest, unit, unit), offset.dest)
    rest = b.sub(left.dest, unit)
    for phi, value in ((offset, b.add(offset.dest, step)), (left, rest)):
        phi.add_arg(value)
        phi.add_arg(loop)
    b.branch(b.icmp("ne", rest, 0), loop, after)
