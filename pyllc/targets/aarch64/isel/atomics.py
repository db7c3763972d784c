"""Which atomic operations are legal, and what becomes of the others.

With `outline-atomics` and without LSE, a routine of libgcc does the operation, by LSE if the CPU turns out to have it.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir import types
from pyllc.isel.legality import Legality, Query
from pyllc.isel.legalize.atomics import swap_loop
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import S64, S128, scalar
from pyllc.targets.aarch64.registers import PAIR, X
from pyllc.targets.aarch64.rules.atomics import (
    LOOP_OPERATIONS,
    LSE_OPERATIONS,
    acquire_letter,
    lse_mnemonic,
    lse_operand,
    release_letter,
)

OUTLINED_OPERATIONS: Final = ("xchg", "add", "sub", "and", "or", "xor")
OUTLINED_ORDERINGS: Final = {"": "relax", "a": "acq", "l": "rel", "al": "acq_rel"}  # By LSE's letters.


def _outlines(features: frozenset[str]) -> bool:
    return "outline-atomics" in features and "lse" not in features


def _call_routine(b: Legalizer, inst: Instr, stem: str, values: list[Reg], address: Reg) -> Reg:
    """Calls one such as `__aarch64_ldadd4_relax`, which gives the old value."""
    mem = inst.memory
    name = f"__aarch64_{stem}{mem.size}_{OUTLINED_ORDERINGS[lse_mnemonic('', mem)]}"
    integer = types.integer(8 * mem.size)
    arguments = [b.trunc(value, scalar(integer.bits)) for value in values]
    old = b.calls.library(name, integer, [*[integer] * len(values), types.PTR], [*arguments, address])
    return b.anyext(old[0], inst.ty)


def _outlined_swap(b: Legalizer, inst: Instr) -> Reg:
    return _call_routine(b, inst, "cas", [inst.reg(1), inst.reg(2)], inst.reg(0))


def _outlined_update(b: Legalizer, inst: Instr) -> Reg:
    operation, value = inst.word(0), inst.reg(2)
    if operation == "sub":
        operation, value = "add", b.neg(value)
    return _call_routine(b, inst, LSE_OPERATIONS[operation], [lse_operand(b, operation, value)], inst.reg(1))


def _read_modify_write(b: Legalizer, inst: Instr) -> Reg:
    """Keeps an operation that has a rule, and makes any other a loop around a compare-and-swap."""
    operation = inst.word(0)
    if operation in OUTLINED_OPERATIONS and _outlines(b.machine.features):
        return _outlined_update(b, inst)
    if operation == "xchg" or operation in LOOP_OPERATIONS or (operation in LSE_OPERATIONS and b.machine.has("lse")):
        return inst.dest
    return swap_loop(b, inst)


def _pair_from(b: Legalizer, name: str, args: list[Reg | str], inst: Instr) -> Reg:
    """The first two results of a pseudo, as one value."""
    pseudo = b.target(name, list(args), inst.memory).inst
    assert pseudo is not None
    return b.join(S128, pseudo.defs[:2])


def _fence(b: Legalizer, ordering: str) -> None:
    b.emit(G.FENCE, [], [ordering])


def _load_pair(b: Legalizer, inst: Instr) -> Reg:
    """With LSE2, an aligned `ldp` is one access. An `ldar` ahead of it keeps it after any earlier `stlr`."""
    mem, address = inst.memory, inst.reg(0)
    if mem.ordering == "seq_cst":
        b.target("LDARX", [address, "a"], mem.part(0, S64.bytes))
    value = _pair_from(b, "LDPwhole", [address], inst)
    if acquire_letter(mem):
        _fence(b, mem.ordering)
    return value


def _store_pair(b: Legalizer, inst: Instr) -> None:
    mem = inst.memory
    if release_letter(mem):
        _fence(b, mem.ordering)
    b.emit(b.machine.isa["STPwhole"], [], [*b.unmerge(inst.reg(0), S64), inst.args[1]], mem)
    if mem.ordering == "seq_cst":
        _fence(b, mem.ordering)


def _swap_pair(b: Legalizer, inst: Instr) -> Reg:
    mem = inst.memory
    if _outlines(b.machine.features):
        return _outlined_swap(b, inst)
    halves = b.unmerge(inst.reg(1), S64) + b.unmerge(inst.reg(2), S64)
    if b.machine.has("lse"):
        return _swap_by_casp(b, inst, halves)
    return _pair_from(b, "CASPloop", [*halves, inst.reg(0), acquire_letter(mem), release_letter(mem)], inst)


def _swap_by_casp(b: Legalizer, inst: Instr, halves: list[Reg]) -> Reg:
    """`casp` takes each value in an even register and the next."""
    expected, new = [b.emit(G.REG_SEQUENCE, [b.fn.new_in_class(PAIR)], [*halves[at : at + 2]]).dest for at in (0, 2)]
    old = b.target("CASPpair", [expected, new, inst.args[0], lse_mnemonic("casp", inst.memory)], inst.memory)
    words = [b.fn.new_in_class(X) for _ in range(2)]
    return b.join(S128, b.emit(G.REG_SPLIT, words, [old]).defs)


def _on_register_pair(b: Legalizer, inst: Instr) -> Reg | None:
    """A 128-bit operation. Without LSE2, a load swaps zero for zero, and a store is an exchange."""
    if inst.op is G.ATOMICRMW:
        return swap_loop(b, inst)
    if inst.op is G.ATOMIC_CMPXCHG:
        return _swap_pair(b, inst)
    if inst.op is G.ATOMIC_LOAD and b.machine.has("lse2"):
        return _load_pair(b, inst)
    if inst.op is G.ATOMIC_LOAD:
        zero = b.const(S128, 0)
        return b.make(G.ATOMIC_CMPXCHG, S128, [inst.args[0], zero, zero], inst.memory)
    if b.machine.has("lse2"):
        _store_pair(b, inst)
    else:
        b.make(G.ATOMICRMW, S128, ["xchg", inst.args[1], inst.args[0]], inst.memory)
    return None


def _is_aligned_scalar(query: Query) -> bool:
    return query.align >= query.size and not query.first.vector


def declare(rules: Legality, features: frozenset[str]) -> None:
    def in_one_register(query: Query) -> bool:
        return _is_aligned_scalar(query) and rules.plans.holds(query.first)

    def in_two_registers(query: Query) -> bool:
        return _is_aligned_scalar(query) and query.first is S128

    rules.on(G.FENCE).legal()
    if _outlines(features):
        rules.on(G.ATOMIC_CMPXCHG).custom_if(_outlined_swap, in_one_register)
    rules.on(G.ATOMIC_LOAD, G.ATOMIC_STORE, G.ATOMIC_CMPXCHG).legal_if(_is_aligned_scalar)
    rules.on(G.ATOMICRMW).custom_if(_read_modify_write, in_one_register)
    every_access = rules.on(G.ATOMIC_LOAD, G.ATOMIC_STORE, G.ATOMIC_CMPXCHG, G.ATOMICRMW)
    every_access.custom_if(_on_register_pair, in_two_registers)
