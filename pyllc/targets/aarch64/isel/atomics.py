"""Atomics and thread-local storage."""

from __future__ import annotations

from typing import Final

from pyllc.isel.legality import Legality, Query
from pyllc.isel.legalize import atomics
from pyllc.isel.legalize.legalizer import Legalizer
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.operands import Symbol
from pyllc.mir.types import S64, S128
from pyllc.targets.aarch64.registers import REGISTERS, TLS_CLOBBERS

LOOP_OPERATIONS: Final = {"add": "add", "sub": "sub", "and": "and", "or": "orr", "xor": "eor"}
LSE_OPERATIONS: Final = {
    "xchg": "swp", "add": "ldadd", "and": "ldclr", "or": "ldset", "xor": "ldeor", "max": "ldsmax", "min": "ldsmin",
    "umax": "ldumax", "umin": "ldumin",
}  # fmt: skip
TLS_MODELS: Final = ["", "localdynamic", "initialexec", "localexec"]  # From the most general.


def acquires(mem: Memory) -> str:
    return "a" if mem.ordering in ("acquire", "acq_rel", "seq_cst") else ""


def releases(mem: Memory) -> str:
    return "l" if mem.ordering in ("release", "acq_rel", "seq_cst") else ""


def lse(mnemonic: str, mem: Memory) -> str:
    return mnemonic + acquires(mem) + releases(mem)


def lse_operand(b: Builder, operation: str, value: Reg) -> Reg:
    return b.not_(value) if operation == "and" else value


def _read_modify_write(b: Legalizer, i: Instr) -> Reg:
    native = i.word(0) in LOOP_OPERATIONS or i.word(0) in (LSE_OPERATIONS if b.machine.has("lse") else ("xchg",))
    return i.dest if native else atomics.swap_loop(b, i)


def _pair(b: Legalizer, i: Instr) -> Reg | None:
    """Every 128-bit operation is made of compare-and-swap."""
    mem, zero = i.memory, b.const(S128, 0)
    if i.op is G.ATOMICRMW:
        return atomics.swap_loop(b, i)
    if i.op is G.ATOMIC_STORE:
        b.make(G.ATOMICRMW, S128, ["xchg", i.args[1], i.args[0]], mem)
        return None
    words = [word for value in i.regs()[1:] or [zero, zero] for word in b.unmerge(value, S64)]
    low = b.target("CASPloop", [*words, i.args[0], acquires(mem), releases(mem)], mem)
    assert low.inst is not None
    return b.join(S128, low.inst.defs[:2])


def _is_aligned(q: Query) -> bool:
    return q.align >= q.size and not q.first.vector


def declare(rules: Legality) -> None:
    rules.on(G.FENCE, G.TLS_ADDRESS).legal()
    rules.on(G.ATOMIC_LOAD, G.ATOMIC_STORE, G.ATOMIC_CMPXCHG).legal_if(_is_aligned)
    rules.on(G.ATOMICRMW).custom_if(_read_modify_write, lambda q: _is_aligned(q) and rules.plans.holds(q.first))
    wide = rules.on(G.ATOMIC_LOAD, G.ATOMIC_STORE, G.ATOMIC_CMPXCHG, G.ATOMICRMW)
    wide.custom_if(_pair, lambda q: _is_aligned(q) and q.first is S128)


def tls_model(symbol: Symbol, fn: Function) -> str:
    """The one that the variable asks for, or a faster one that the kind of image allows."""
    target = symbol.target
    assert target is not None
    in_program = not fn.machine.pic or fn.module.flag("PIE Level") != 0
    allowed = "" if not in_program else "localexec" if target.local else "initialexec"
    return max(allowed, target.attributes.get("thread_local"), key=TLS_MODELS.index)


def descriptor(b: Builder, symbol: Symbol) -> Reg:
    b.emit(b.machine.isa["TLSDESC"], [REGISTERS["x0"]], [symbol, TLS_CLOBBERS])
    return b.read(REGISTERS["x0"], S64)
