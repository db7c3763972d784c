"""memcpy, memmove and memset as loads and stores, in a loop if there would be many."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.types import S8, S32, vector

MOST_PIECES: Final = 64  # The most units to move without a loop, which bounds the size of the code.
LANES: Final = 4  # The widest access is four words.


def expand_transfers(fn: Function) -> None:
    b = Builder(fn)
    block_count = len(fn.blocks)
    for inst in fn.instrs():
        if inst.op is G.MEMCPY or inst.op is G.MEMMOVE or inst.op is G.MEMSET:
            b.at(inst)
            _expand(b, inst)
            inst.erase()
    if len(fn.blocks) > block_count:
        fn.update_edges()


def _transfer(b: Builder, i: Instr, offset: Reg, size: int, unit: int) -> None:
    """Moves or sets `size` bytes at an offset, as one vector with lanes of `unit` bytes."""
    dest, source, volatile = i.reg(0), i.reg(1), i.memory.volatile
    ty = vector(size // unit, 8 * unit)
    if i.op is G.MEMSET:
        value = b.bitcast(b.join(S8.with_lanes(size), [source] * size), ty)
    else:
        value = b.load(ty, b.offset(source, offset), Memory(size, unit, source.ty.space, volatile))
    b.store(value, b.offset(dest, offset), Memory(size, unit, dest.ty.space, volatile))


def _unit(i: Instr) -> int:
    """The most bytes, up to a word, that divide the length and the alignment of both addresses."""
    length = i.reg(2)
    if not length.constant or length.value == 0:
        return 1
    unit = min(4, i.memory.align, length.value & -length.value)
    return unit if i.op is G.MEMSET else min(unit, i.imm(3))


def _expand(b: Builder, i: Instr) -> None:
    length, unit = i.reg(2), _unit(i)
    if not length.constant or length.value > MOST_PIECES * unit:
        _loop(b, i, unit)
    elif length.value:
        step = length.value if i.op is G.MEMMOVE else LANES * unit  # A memmove reads all before it writes any.
        for offset in range(0, length.value, step):
            _transfer(b, i, b.const(S32, offset), min(step, length.value - offset), unit)


def _loop(b: Builder, i: Instr, unit: int) -> None:
    """A loop that moves one unit at a time. A memmove to a higher address runs backwards."""
    dest, source, length = i.reg(0), i.reg(1), i.reg(2)
    first = b.const(S32, 0)
    step = b.const(S32, unit)
    if i.op is G.MEMMOVE and dest.ty is source.ty:
        backward = b.icmp("ugt", dest, source)
        first = b.select(backward, b.sub(length, unit), 0)
        step = b.select(backward, b.neg(step), step)
    start = b.block
    after = b.split()
    loop = b.fn.new_block()
    b.branch(b.icmp("ne", length, 0), loop, after)

    b.at_end(loop)
    offset = b.phi(S32, [first, start])
    left = b.phi(S32, [length, start])
    _transfer(b, i, offset.dest, unit, unit)
    rest = b.sub(left.dest, unit)
    offset.add_arg(b.add(offset.dest, step))
    offset.add_arg(loop)
    left.add_arg(rest)
    left.add_arg(loop)
    b.branch(b.icmp("ne", rest, 0), loop, after)
