"""Atomics, thread-local storage, and the intrinsics that are not about vectors."""

from __future__ import annotations

from typing import Final

from pyllc.errors import unsupported
from pyllc.ir import module as ir
from pyllc.isel import atomics
from pyllc.isel.legality import Legality, Query
from pyllc.isel.legalizer import Legalizer
from pyllc.isel.target import IntrinsicHandler
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Memory, Reg, Symbol
from pyllc.mir.function import Function
from pyllc.mir.types import S64, S128
from pyllc.targets.aarch64.registers import FP, REGISTERS, SP, TLS_CLOBBERS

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
    in_program = not fn.machine.pic or fn.module.flag("PIE Level") not in ("", "0")
    allowed = "" if not in_program else "localexec" if target.local else "initialexec"
    return max(allowed, target.attributes.get("thread_local"), key=TLS_MODELS.index)


def descriptor(b: Builder, symbol: Symbol) -> Reg:
    b.emit(b.machine.isa["TLSDESC"], [REGISTERS["x0"]], [symbol, TLS_CLOBBERS])
    return b.read(REGISTERS["x0"], S64)


def _frame_address(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    b.fn.facts["frame_pointer"] = 1
    address = b.read(FP, b.fn.pointer)
    for _ in range(args[0].value):
        address = b.load(address.ty, address, Memory(8, 8))
    return [address]


def _return_address(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    signed = b.load(S64, b.offset(_frame_address(b, i, args)[0], 8), Memory(8, 8))
    return [b.zext(b.target("STRIPPAC", [signed]), b.fn.pointer)]


def _named_register(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    operand = i.operands[1]
    name = "".join(b.fn.module.node(operand.text)).strip('!"') if isinstance(operand, ir.Metadata) else ""
    if name != "sp" and not b.machine.has(f"reserve-{name}"):
        raise unsupported(f"access by name to the register '{name}', which is not reserved,")
    reg = SP if name == "sp" else REGISTERS[name]
    if args:
        b.copy(reg, args[0])
    return [] if args else [b.read(reg, S64)]


def _prefetch(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    writes, locality, data = [arg.value for arg in args[1:]]
    kind = "pst" if writes else "pld" if data else "pli"
    b.emit(b.machine.isa["PRFM"], [], [f"{kind}l{4 - locality}keep" if locality else f"{kind}l1strm", args[0]])
    return []


def _barrier(mnemonic: str) -> IntrinsicHandler:
    def translate(b: Builder, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        b.emit(b.machine.isa["BARRIER"], [], [mnemonic, f"#{args[0].value if args else 15}"])
        return []

    return translate


INTRINSICS: Final[dict[str, IntrinsicHandler]] = {
    "frameaddress": _frame_address,
    "returnaddress": _return_address,
    "read_register": _named_register,
    "read_volatile_register": _named_register,
    "write_register": _named_register,
    "prefetch": _prefetch,
    "thread.pointer": lambda b, i, args: [b.zext(b.target("MRStp", []), b.fn.pointer)],
    **{f"aarch64.{name}": _barrier(name) for name in ("dmb", "dsb", "isb", "clrex", "hint")},
}
