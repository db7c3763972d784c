"""Legalizes atomic accesses. Global memory and LDS have instructions for the usual updates of a word."""

from __future__ import annotations

from typing import Final

from pyllc.isel.legalize.atomics import swap_in_word, swap_loop, updated
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import S32
from pyllc.support.errors import unsupported
from pyllc.targets.r600.isel.memory import WORD
from pyllc.targets.r600.memories import ARRAYS, GLOBAL, LDS
from pyllc.targets.r600.rules.helpers import described

NATIVE_UPDATES: Final = "add sub and or xor min max umin umax xchg uinc_wrap udec_wrap".split()


def _update_private(b: Legalizer, i: Instr, plain: Memory) -> Reg:
    """No other lane can see private memory, so a load and a store will do."""
    address = i.reg(1) if i.op is G.ATOMICRMW else i.reg(0)
    old = b.load(i.ty, address, plain)
    if i.op is G.ATOMICRMW:
        new = updated(b, i.word(0), old, i.reg(2))
    else:
        new = b.select(b.icmp("eq", old, i.reg(1)), i.reg(2), old)
    b.store(new, address, plain)
    return old


def _update_shared(b: Legalizer, i: Instr) -> Reg | None:
    """What has no instruction is made from a compare-and-swap. That needs a result, which only LDS gives."""
    mem = i.memory
    native = i.op is G.ATOMIC_CMPXCHG or i.word(0) in NATIVE_UPDATES
    if native and mem.space in (GLOBAL, LDS) and mem.size == WORD:
        return i.dest  # It is legal as it is.
    if mem.space != LDS:
        raise unsupported(f"{described(i)} of {mem.size} bytes in address space {mem.space}")
    if i.op is G.ATOMICRMW:
        return swap_loop(b, i)
    return swap_in_word(b, i) if i.ty is S32 else b.default(i)


def legalize(b: Legalizer, i: Instr) -> Reg | None:
    mem = i.memory
    private = mem.space >= ARRAYS
    if mem.size > min(mem.align, WORD) and not private:
        raise unsupported(f"{described(i)} of {mem.size} bytes with an alignment of {mem.align}")
    plain = Memory(mem.size, mem.align, mem.space, volatile=True)
    if i.op is G.ATOMIC_LOAD:
        return b.load(i.ty, i.reg(0), plain)
    if i.op is G.ATOMIC_STORE:
        b.store(i.reg(0), i.reg(1), plain)
        return None
    return _update_private(b, i, plain) if private else _update_shared(b, i)
