"""What a variable's value can be: a tree of what a debugger can read and compute."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.code import Reg
from pyllc.mir.debug.bindings import UNKNOWN, Term
from pyllc.mir.opcodes import Opcode
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.types import ones

# What `Computed` takes, with the number of operands; 0 is any number.
OPERATIONS: Final = {
    **dict.fromkeys([G.ADD, G.SUB, G.MUL, G.SDIV, G.UDIV, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR], 2),
    **dict.fromkeys([G.TRUNC, G.ANYEXT, G.ZEXT, G.SEXT, G.LOAD], 1),
    G.MERGE_VALUES: 0,
}


class Held(Term):
    """The value of a virtual register, wherever it is kept; or what a physical one held on entry to the function.

    `otherwise` is another way to the same value, for where it is not kept: not yet, if it has been sunk, or no longer.
    """

    def __init__(self, bits: int, reg: Reg, otherwise: Term = UNKNOWN) -> None:
        self.bits = bits
        self.reg = reg
        self.otherwise = otherwise


class Constant(Term):
    def __init__(self, bits: int, value: int) -> None:
        self.bits = bits
        self.value = value & ones(bits)


class Address(Term):
    """Of a symbol or a stack object; or with None, the stack pointer before the call: DWARF's CFA."""

    def __init__(self, bits: int, of: Symbol | StackObject | None) -> None:
        self.bits = bits
        self.of = of


class Computed(Term):
    """What a generic opcode gives. A G_LOAD reads when the debugger looks, and with 0 bits, as many as are wanted."""

    def __init__(self, bits: int, op: Opcode, args: list[Term]) -> None:
        self.bits = bits
        self.op = op
        self.args = args


def held(reg: Reg) -> Term:
    """All of a register's value."""
    return Held(reg.ty.bits, reg)


def is_unknown(term: Term) -> bool:
    return type(term) is Term


def computed(bits: int, op: Opcode, args: list[Term]) -> Term:
    """Only a merge can do without some of its operands."""
    unknown = [is_unknown(arg) for arg in args]
    lost = all(unknown) if op is G.MERGE_VALUES else any(unknown)
    return Term(bits) if lost else Computed(bits, op, args)


def resized(term: Term, bits: int, extension: Opcode) -> Term:
    """Extended in this way, or truncated."""
    if bits == term.bits:
        return term
    if bits > term.bits:
        return computed(bits, extension, [term])
    if isinstance(term, Constant):
        return Constant(bits, term.value)
    if isinstance(term, Held):
        return Held(bits, term.reg, resized(term.otherwise, bits, extension))
    if isinstance(term, Computed) and term.op in (G.TRUNC, G.ANYEXT, G.ZEXT, G.SEXT):
        return resized(term.args[0], bits, term.op)
    return computed(bits, G.TRUNC, [term])


def plus(term: Term, number: int) -> Term:
    return computed(term.bits, G.ADD, [term, Constant(term.bits, number)]) if number else term


def stored_at(address: Term) -> Term:
    return computed(0, G.LOAD, [address])


def part(term: Term, offset: int, bits: int) -> Term:
    """Some of its bits. Those that it does not have are unknown."""
    if isinstance(term, Computed) and not term.bits:
        return Term(bits) if offset % 8 else stored_at(plus(term.args[0], offset // 8))
    if offset + bits > term.bits:
        return Term(bits)
    if isinstance(term, Constant):
        return Constant(bits, term.value >> offset)
    return resized(computed(term.bits, G.LSHR, [term, Constant(term.bits, offset)]) if offset else term, bits, G.TRUNC)


def same(a: Term, b: Term) -> bool:
    """Whether two terms are known to be equal."""
    if a.bits != b.bits:
        return False
    if isinstance(a, Held) and isinstance(b, Held):
        return a.reg is b.reg
    if isinstance(a, Constant) and isinstance(b, Constant):
        return a.value == b.value
    if isinstance(a, Address) and isinstance(b, Address):
        return a.of == b.of
    if isinstance(a, Computed) and isinstance(b, Computed) and a.op is b.op and len(a.args) == len(b.args):
        return all([same(x, y) for x, y in zip(a.args, b.args, strict=True)])
    return False


def add_registers(term: Term, found: dict[Reg, None]) -> None:
    """Adds those that a term names."""
    if isinstance(term, Held):
        found[term.reg] = None
        add_registers(term.otherwise, found)
    elif isinstance(term, Computed):
        for arg in term.args:
            add_registers(arg, found)
