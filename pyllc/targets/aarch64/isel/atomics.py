"""Which atomic operations are legal, and what becomes of the others."""

from __future__ import annotations

from pyllc.isel.legality import Legality, Query
from pyllc.isel.legalize.atomics import swap_loop
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S64, S128
from pyllc.targets.aarch64.rules.atomics import LOOP_OPERATIONS, LSE_OPERATIONS, acquire_letter, release_letter


def _read_modify_write(b: Legalizer, inst: Instr) -> Reg:
    """Keeps an operation that has a rule, and makes any other a loop around a compare-and-swap."""
    operation = inst.word(0)
    if operation == "xchg" or operation in LOOP_OPERATIONS or (operation in LSE_OPERATIONS and b.machine.has("lse")):
        return inst.dest
    return swap_loop(b, inst)


def _on_register_pair(b: Legalizer, inst: Instr) -> Reg | None:
    """Makes a 128-bit operation of compare-and-swap. A load swaps zero for zero, and a store is an exchange."""
    mem, zero = inst.memory, b.const(S128, 0)
    if inst.op is G.ATOMICRMW:
        return swap_loop(b, inst)
    if inst.op is G.ATOMIC_STORE:
        b.make(G.ATOMICRMW, S128, ["xchg", inst.args[1], inst.args[0]], mem)
        return None
    expected, new = (zero, zero) if inst.op is G.ATOMIC_LOAD else (inst.reg(1), inst.reg(2))
    halves = b.unmerge(expected, S64) + b.unmerge(new, S64)
    loop = b.target("CASPloop", [*halves, inst.args[0], acquire_letter(mem), release_letter(mem)], mem).inst
    assert loop is not None
    return b.join(S128, loop.defs[:2])


def _is_aligned_scalar(query: Query) -> bool:
    return query.align >= query.size and not query.first.vector


def declare(rules: Legality) -> None:
    def in_one_register(query: Query) -> bool:
        return _is_aligned_scalar(query) and rules.plans.holds(query.first)

    def in_two_registers(query: Query) -> bool:
        return _is_aligned_scalar(query) and query.first is S128

    rules.on(G.FENCE).legal()
    rules.on(G.ATOMIC_LOAD, G.ATOMIC_STORE, G.ATOMIC_CMPXCHG).legal_if(_is_aligned_scalar)
    rules.on(G.ATOMICRMW).custom_if(_read_modify_write, in_one_register)
    every_access = rules.on(G.ATOMIC_LOAD, G.ATOMIC_STORE, G.ATOMIC_CMPXCHG, G.ATOMICRMW)
    every_access.custom_if(_on_register_pair, in_two_registers)
