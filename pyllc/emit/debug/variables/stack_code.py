"""Compiles a term for DWARF's stack machine, whose values are as wide as an address.

A narrower value may have anything above its own bits, as it may in a register. It is extended only where that matters.
"""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.dwarf import codes as DW
from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.emit.debug.target import DebugTarget
from pyllc.emit.debug.variables.holdings import Whereabouts, value_of
from pyllc.emit.symbols import reference
from pyllc.mc.format import ObjectFormat
from pyllc.mir import generic as G
from pyllc.mir.debug.bindings import Term
from pyllc.mir.debug.terms import Address, Computed, Constant, Held
from pyllc.mir.function import Function
from pyllc.mir.operands import StackObject, Symbol
from pyllc.mir.types import ones, signed

# The low bits of these results depend only on the low bits of the operands.
WRAPPING: Final = {
    G.ADD: DW.OP_plus, G.SUB: DW.OP_minus, G.MUL: DW.OP_mul, G.AND: DW.OP_and, G.OR: DW.OP_or, G.XOR: DW.OP_xor,
}  # fmt: skip
# These need both operands extended, and say how.
EXTENDING: Final = {
    G.SHL: (DW.OP_shl, False), G.LSHR: (DW.OP_shr, False), G.ASHR: (DW.OP_shra, True), G.SDIV: (DW.OP_div, True),
    G.UDIV: (DW.OP_div, False),
}  # fmt: skip
SHORT_FORMS: Final = 32  # So many literals and registers have an operation of their own.


class Surroundings:
    """What terms are read in: a point of a function, or for a global variable, nowhere."""

    def __init__(self, target: DebugTarget, format: ObjectFormat, word: int) -> None:
        self.target = target
        self.format = format
        self.word = word  # In bits.
        self.fn: Function | None = None
        self.whereabouts: Whereabouts | None = None
        self.entry_value = 0  # The operation for what a register held on entry, if callers say what they pass.
        self.consulted: list[int] = []  # The values whose locations have been asked for.

    def locations(self, term: Held, bits: int) -> list[int]:
        self.consulted.append(value_of(term.reg))
        return [] if self.whereabouts is None else self.whereabouts.find(value_of(term.reg), (bits + 7) // 8)

    def slot_address(self, location: int) -> Term:
        assert self.fn is not None
        return Address(self.word, self.fn.stack[-1 - location])

    def base_and_offset(self, term: Term) -> tuple[Term, int]:
        """Takes the constants out of a sum, and a stack object for its home."""
        offset = 0
        while True:
            if isinstance(term, Address) and isinstance(term.of, StackObject) and self.fn is not None:
                term = self.fn.debug.homes.get(term.of, Term(term.bits))
            elif isinstance(term, Computed) and term.op is G.ADD and isinstance(added := term.args[1], Constant):
                term, offset = term.args[0], offset + signed(added.value, added.bits)
            else:
                return term, signed(offset & ones(self.word), self.word)


def add_numbered(code: Buffer, number: int, short: int, extended: int) -> None:
    """An operation on a literal or a register, in its short form if it has one."""
    if number < SHORT_FORMS:
        code.byte(short + number)
    else:
        code.byte(extended)
        code.unsigned(number)


class StackCode:
    """Its methods add to `code`, and give whether they could."""

    def __init__(self, surroundings: Surroundings) -> None:
        self.surroundings = surroundings
        self.target = surroundings.target
        self.word = surroundings.word
        self.code = Buffer.empty()

    def push(self, term: Term, bits: int, addend: int = 0) -> bool:
        """The lowest `bits` of a term plus a number."""
        if bits > self.word:
            return False
        term, offset = self.surroundings.base_and_offset(term)
        offset += addend
        if isinstance(term, Constant):
            self._literal((term.value + offset) & ones(bits))
            return True
        if isinstance(term, Address):
            return self._address(term, offset)
        if isinstance(term, Held):
            return self._held(term, bits, offset)
        return isinstance(term, Computed) and self._computed(term, bits) and self._add(offset)

    def _literal(self, value: int) -> None:
        add_numbered(self.code, value, DW.OP_lit0, DW.OP_constu)

    def _add(self, number: int) -> bool:
        if number > 0:
            self.code.byte(DW.OP_plus_uconst)
            self.code.unsigned(number)
        elif number:
            self._with_literal(DW.OP_minus, -number)
        return True

    def _with_literal(self, operation: int, value: int) -> None:
        self._literal(value)
        self.code.byte(operation)

    def _address(self, term: Address, offset: int) -> bool:
        named = term.of
        if isinstance(named, Symbol):
            self.code.byte(DW.OP_addr)
            self.code.number(self.word // 8, reference(self.surroundings.format, named))
            return self._add(offset)
        self.code.byte(DW.OP_fbreg)  # The frame base is the CFA.
        self.code.signed(offset)
        return named is None

    def _held(self, term: Held, bits: int, offset: int) -> bool:
        for location in self.surroundings.locations(term, bits):
            if location < 0:
                return self._load(self.surroundings.slot_address(location), bits) and self._add(offset)
            if self.target.is_general(location):
                add_numbered(self.code, self.target.register_number(location), DW.OP_breg0, DW.OP_bregx)
                self.code.signed(offset)
                return True
        reg = term.reg
        if not reg.physical or not self.surroundings.entry_value or not self.target.is_general(reg.first_unit):
            return self.push(term.otherwise, bits, offset)
        register = Buffer.empty()
        add_numbered(register, self.target.register_number(reg.first_unit), DW.OP_reg0, DW.OP_regx)
        self.code.byte(self.surroundings.entry_value)
        self.code.block(register)
        return self._add(offset)

    def _load(self, address: Term, bits: int) -> bool:
        if not self.push(address, self.word):
            return False
        size = (bits + 7) // 8
        self.code.add(bytes([DW.OP_deref] if 8 * size == self.word else [DW.OP_deref_size, size]))
        return True

    def _computed(self, term: Computed, bits: int) -> bool:
        op, first = term.op, term.args[0]
        if op is G.LOAD:
            return self._load(first, bits)
        if op in WRAPPING:
            done = self.push(first, bits) and self.push(term.args[1], bits)
            self.code.byte(WRAPPING[op])
            return done
        if op in EXTENDING:
            operation, is_signed = EXTENDING[op]
            if op is G.UDIV and term.bits >= self.word:  # DWARF's division is signed.
                return False
            done = self._extended(first, is_signed) and self._extended(term.args[1], is_signed)
            self.code.byte(operation)
            return done
        if bits <= first.bits or op is G.ANYEXT:  # A truncation, or the low part of an extension or of a merge.
            return self.push(first, min(bits, first.bits))
        return op is not G.MERGE_VALUES and self._extended(first, op is G.SEXT)

    def _extended(self, term: Term, is_signed: bool) -> bool:
        spare = self.word - term.bits
        if isinstance(term, Constant) and spare >= 0:
            self._literal(signed(term.value, term.bits) & ones(self.word) if is_signed else term.value)
            return True
        if not self.push(term, term.bits):
            return False
        if spare and is_signed:
            self._with_literal(DW.OP_shl, spare)
            self._with_literal(DW.OP_shra, spare)
        elif spare:
            self._with_literal(DW.OP_and, ones(term.bits))
        return True
