"""The emitters that `helpers.rules` declares."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.support.errors import unsupported

NAMES: Final = {G.ATOMIC_CMPXCHG: "cmpxchg", G.ATOMIC_LOAD: "an atomic load", G.ATOMIC_STORE: "an atomic store"}


def described(atomic: Instr) -> str:
    """What an error message calls an atomic access."""
    return f"atomicrmw {atomic.word(0)}" if atomic.op is G.ATOMICRMW else NAMES[atomic.op]


def global_word_index(b: Builder, atomic: Instr, address: Reg) -> Reg:
    """The index of the word that a global atomic updates. It refuses an atomic whose result is read."""
    if atomic.dest.uses:
        raise unsupported(f"the result of {described(atomic)} on global memory")
    return b.lshr(address, 2)


def lds_update(b: Builder, atomic: Instr, name: str, address: Reg, operand: Reg) -> Reg | None:
    """The LDS instruction of this name, in its `_RET` form if the result is read or it has no other."""
    if atomic.dest.uses or b.machine.isa.find(name) is None:
        return b.target(f"{name}_RET", [address, operand], atomic.mem)
    b.emit(b.machine.isa[name], [], [address, operand], atomic.mem)
    return None
