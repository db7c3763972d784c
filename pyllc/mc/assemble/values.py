"""The value of an expression, once sections are laid out."""

from __future__ import annotations

from typing import Final

from pyllc.mc.assemble.contents import Location, Symbol
from pyllc.mc.expressions import HERE, OPERATORS, Binary, Ref, Term, wrapped

LONGEST_CHAIN: Final = 100  # Of symbols that are defined by one another.


class NoValue(Exception):
    """An expression is none that a linker could compute."""


class Sum:
    """`number + plus - minus`. The modifier is that of `plus`."""

    def __init__(
        self, number: int, plus: Symbol | None = None, minus: Symbol | None = None, modifier: str = ""
    ) -> None:
        self.number = number
        self.plus = plus
        self.minus = minus
        self.modifier = modifier

    @property
    def absolute(self) -> bool:
        return self.plus is None and self.minus is None


class Evaluator:
    def __init__(self) -> None:
        self.symbols: dict[str, Symbol] = {}
        self._depth = 0

    def symbol(self, name: str) -> Symbol:
        found = self.symbols.get(name)
        if found is None:
            found = self.symbols[name] = Symbol(name)
        return found

    def number(self, term: Term, here: Location | None) -> int:
        value = self.evaluate(term, here)
        if not value.absolute:
            raise NoValue("the expression must be a number that the assembler can compute")
        return value.number

    def evaluate(self, term: Term, here: Location | None) -> Sum:
        if isinstance(term, int):
            return Sum(term)
        if isinstance(term, Ref):
            return self._reference(term, here)
        assert isinstance(term, Binary), "an operand is still deferred"
        left, right = self.evaluate(term.left, here), self.evaluate(term.right, here)
        if left.absolute and right.absolute:
            try:
                return Sum(wrapped(OPERATORS[term.operator](left.number, right.number)))
            except ArithmeticError as error:
                raise NoValue(str(error)) from None
        if term.operator == "-" and not right.modifier:
            return _added(left, Sum(-right.number, right.minus, right.plus))
        if term.operator == "+":
            return _added(left, right)
        raise NoValue(f"'{term.operator}' cannot be applied to an address")

    def _reference(self, ref: Ref, here: Location | None) -> Sum:
        if ref.name == HERE:
            symbol = Symbol(HERE)
            symbol.location = here
            return Sum(ref.addend, symbol, None, ref.modifier)
        symbol = self.symbol(ref.name)
        if symbol.term is None:
            return Sum(ref.addend, symbol, None, ref.modifier)
        value = self.assigned_value(symbol)
        if symbol.location is not None:
            return Sum(ref.addend, symbol, None, ref.modifier)
        if ref.modifier and (value.plus is None or value.modifier):
            raise NoValue(f"'{ref.name}' is no address")
        return Sum(value.number + ref.addend, value.plus, value.minus, ref.modifier or value.modifier)

    def assigned_value(self, symbol: Symbol) -> Sum:
        """For one that a term defines. If that is an address in this file, the symbol gets it as its location."""
        assert symbol.term is not None
        if self._depth == LONGEST_CHAIN:
            raise NoValue(f"'{symbol.name}' is defined in terms of itself")
        self._depth += 1
        try:
            value = self.evaluate(symbol.term, symbol.here)
        finally:
            self._depth -= 1
        base = None if value.plus is None else value.plus.location
        if base is not None and value.minus is None and not value.modifier:
            symbol.location = Location(base.chunk, base.offset + value.number)
        return value


def _added(left: Sum, right: Sum) -> Sum:
    """An address that is added cancels one beside it that is subtracted."""
    number, modifier = left.number + right.number, left.modifier or right.modifier
    added = [symbol for symbol in (left.plus, right.plus) if symbol is not None]
    subtracted: list[Symbol] = []
    for symbol in (left.minus, right.minus):
        if symbol is None:
            continue
        partner = None if modifier else _neighbour(symbol, added)
        if partner is None or partner.location is None or symbol.location is None:
            subtracted.append(symbol)
        else:
            number += partner.location.address - symbol.location.address
            added.remove(partner)
    if len(added) > 1 or len(subtracted) > 1:
        raise NoValue("the expression has more addresses than a relocation can hold")
    return Sum(number, added[0] if added else None, subtracted[0] if subtracted else None, modifier)


def _neighbour(symbol: Symbol, others: list[Symbol]) -> Symbol | None:
    """One of the others that stays beside the symbol."""
    for other in others:
        if symbol.location is None or other.location is None:
            continue
        if other.location.stays_beside(symbol.location):
            return other
    return None
