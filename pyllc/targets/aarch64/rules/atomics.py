"""The mnemonics of atomic operations."""

from __future__ import annotations

from typing import Final

from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.memory import Memory

# By the operation of `atomicrmw`: the instruction within an exclusive loop, and the one of LSE that does it all.
LOOP_OPERATIONS: Final = {"add": "add", "sub": "sub", "and": "and", "or": "orr", "xor": "eor"}
LSE_OPERATIONS: Final = {
    "xchg": "swp", "add": "ldadd", "and": "ldclr", "or": "ldset", "xor": "ldeor",
    "max": "ldsmax", "min": "ldsmin", "umax": "ldumax", "umin": "ldumin",
}  # fmt: skip


def acquire_letter(mem: Memory) -> str:
    """The `a` of `ldaxr`, if the ordering needs it."""
    return "a" if mem.ordering in ("acquire", "acq_rel", "seq_cst") else ""


def release_letter(mem: Memory) -> str:
    """The `l` of `stlxr`, if the ordering needs it."""
    return "l" if mem.ordering in ("release", "acq_rel", "seq_cst") else ""


def lse_mnemonic(stem: str, mem: Memory) -> str:
    return stem + acquire_letter(mem) + release_letter(mem)


def lse_operand(b: Builder, operation: str, value: Reg) -> Reg:
    """The operand for LSE's instruction. `ldclr` takes the bits to clear, where `and` has those to keep."""
    return b.not_(value) if operation == "and" else value
