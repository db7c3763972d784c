"""What Xtensa's pseudos stand for, once layout is done."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.codegen.expansion import Expansion
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.operands import Symbol
from pyllc.mir.types import signed
from pyllc.targets.xtensa.registers import REGISTERS

TAIL_REGISTER: Final = REGISTERS["a8"]


def _load_literal(e: Expansion, dest: Reg, value: Operand) -> None:
    """The operand of `l32r` is an entry of the pool, or a jump table, whose address the literal holds."""
    if isinstance(value, int):
        value = e.fn.pooled(4, signed(value, 32))
    elif isinstance(value, Symbol):
        value = e.fn.pooled(4, value)
    e.emit("L32Rat", [dest], value)


def _far_call(e: Expansion, call: Instr) -> None:
    """The address goes through the register that then gets the return address."""
    link = REGISTERS[call.op.writes[0]]
    _load_literal(e, link, call.args[0])
    e.emit(call.op.name.replace("far", "x"), call.defs, link, *call.args[1:])


def _far_tail_call(e: Expansion, call: Instr) -> None:
    _load_literal(e, TAIL_REGISTER, call.args[0])
    e.emit("TAILx", [], TAIL_REGISTER, *call.args[1:])


def _compare_and_swap(e: Expansion, i: Instr) -> None:
    new, old, base = i.regs()
    e.emit("WSRscompare1", [], old)
    e.emit("S32C1Iat", i.defs, new, base, 0)


EXPANSIONS: Final[dict[str, Callable[[Expansion, Instr], object]]] = {
    "L32R": lambda e, i: _load_literal(e, i.dest, i.args[0]),
    "L32Rtls": lambda e, i: _load_literal(e, i.dest, i.symbol(0).modified("TPOFF")),
    "COUNTDOWN": lambda e, i: e.emit("ADDI", i.defs, *i.args),
    "CALL0far": _far_call,
    "CALL8far": _far_call,
    "TAILfar": _far_tail_call,
    "S32C1I": _compare_and_swap,
    "POOL": lambda e, i: e.emit("POOL", [], *i.args),  # It stays, since its literals are known only for the whole file.
}
