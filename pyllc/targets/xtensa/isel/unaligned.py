"""Loads of words at any address, from the aligned words around them.

    low = p & -4;  high = (p + 3) & -4          These are one word if p is aligned.
    value = funnel(*high, *low) >> 8 * (p & 3)

That takes three instructions for a word, in the place of ten, once the two addresses and the shift amount are there.
Loads at multiples of four from one pointer share those. Each word that is read holds a byte that the program reads.
"""

from __future__ import annotations

from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import constant_step
from pyllc.mir.code import Instr, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import S32


def load(b: Legalizer, i: Instr) -> Reg | None:
    """For a load of one or more whole words that has the alignment of a byte."""
    if not b.fn.level or not i.memory.simple:
        return b.default(i)
    base, offset = constant_step(i.reg(0))
    start = b.to_int(b.offset(base, offset % S32.bytes))
    offset -= offset % S32.bytes
    low = b.zext(b.and_(start, -S32.bytes), base.ty)
    high = b.zext(b.and_(b.add(start, S32.bytes - 1), -S32.bytes), base.ty)
    mem = Memory(S32.bytes, S32.bytes, i.memory.space)
    mem.variable, mem.tags = i.memory.variable, i.memory.tags
    offsets = range(offset, offset + i.memory.size, S32.bytes)
    words = [b.load(S32, b.offset(low, at), mem) for at in offsets]
    words.append(b.load(S32, b.offset(high, offsets[-1]), mem))
    amount = b.shl(start, 3)
    parts = [b.make(G.FSHR, S32, [words[n + 1], words[n], amount]) for n in range(len(offsets))]
    return parts[0] if len(parts) == 1 else b.join(i.ty, parts)
