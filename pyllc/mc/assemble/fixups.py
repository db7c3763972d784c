"""Fills in the instructions and numbers that have expressions, or leaves relocations for them."""

from __future__ import annotations

from pyllc.mc.assemble.contents import Fixup, Location, Relocation, Symbol
from pyllc.mc.assemble.values import Evaluator, NoValue, Sum
from pyllc.mc.encoder import Encoder
from pyllc.mc.expressions import Expr, Ref
from pyllc.mc.fragments import Instruction, Operand, Trait, Value
from pyllc.mc.kinds import Distance, Kind


def _is_settled(symbol: Symbol, location: Location) -> bool:
    """Whether the distance to a symbol is settled: it stays beside the location, and the linker cannot replace it."""
    if symbol.location is None or not symbol.location.stays_beside(location):
        return False
    return not symbol.exported and Trait.INDIRECT_FUNCTION not in symbol.traits


class Resolver:
    """Its methods raise NoValue for what can be neither computed nor left to the linker."""

    def __init__(self, evaluator: Evaluator, encoder: Encoder) -> None:
        self.evaluator = evaluator
        self.encoder = encoder
        self.can_subtract = False  # Whether a relocation can subtract any address, and not only its own.

    def resolve(self, fixup: Fixup) -> bytes:
        """The bytes. Its section gets the relocations."""
        fragment = fixup.fragment
        if isinstance(fragment, Value):
            return self._value(fixup, fragment)
        assert isinstance(fragment, Instruction)
        encoding = self.encoder.encoding(fragment.name)
        operands = self._operands(fragment, fixup.location, fixup)
        fault = encoding.form.fault(operands)
        if fault:
            raise NoValue(fault)
        return encoding.number(operands).to_bytes(encoding.size, "little")

    def fits(self, instruction: Instruction, location: Location) -> bool:
        """Whether it can be encoded there with no help from the linker."""
        operands = self._operands(instruction, location, None)
        if any([isinstance(operand, Expr) for operand in operands]):
            return False
        return not self.encoder.encoding(instruction.name).form.fault(operands)

    def _operands(self, instruction: Instruction, location: Location, fixup: Fixup | None) -> list[Operand]:
        """Each expression becomes its number, or stays. With a `fixup`, one that stays gets its relocation."""
        kinds = self.encoder.encoding(instruction.name).form.kinds
        operands = list(instruction.operands)
        for index, operand in enumerate(operands):
            if not isinstance(operand, Expr):
                continue
            value = self.evaluator.evaluate(operand, location)
            number = _settled(value, kinds[index], location)
            if number is not None:
                operands[index] = number
            elif fixup is not None:
                _relocate_operand(fixup, kinds[index], value)
        return operands

    def _value(self, fixup: Fixup, fragment: Value) -> bytes:
        location, size = fixup.location, fragment.size
        value = self.evaluator.evaluate(fragment.term, location)
        if value.absolute:
            if not -(1 << 8 * size) < value.number < 1 << 8 * size:
                raise NoValue(f"{value.number} does not fit in {8 * size} bits")
            return (value.number % (1 << 8 * size)).to_bytes(size, "little")
        kind, addend = f"data{size}", value.number
        if value.minus is not None and not self.can_subtract:
            base = value.minus.location
            if base is None or base.contents is not location.contents:
                raise NoValue(f"no relocation subtracts '{value.minus.name}', which is in another section")
            kind, addend = f"relative{size}", addend + location.address - base.address
        if value.plus is None:
            raise NoValue("no relocation negates an address")
        relocation = Relocation(fixup, kind, value.modifier, value.plus, addend)
        relocation.size, relocation.minus = size, value.minus if self.can_subtract else None
        location.contents.relocations.append(relocation)
        return bytes(size)


def _settled(value: Sum, kind: Kind, location: Location) -> int | None:
    """The operand's number, if the assembler can tell it."""
    if not isinstance(kind, Distance):
        return value.number if value.absolute else None
    symbol = value.plus
    if symbol is None or symbol.location is None or value.minus is not None or value.modifier:
        return None
    if not _is_settled(symbol, location):
        return None
    location.contents.align = max(location.contents.align, kind.align)
    return symbol.location.address + value.number - kind.origin(location.address)


def _relocate_operand(fixup: Fixup, kind: Kind, value: Sum) -> None:
    symbol = value.plus
    if symbol is None or value.minus is not None or not kind.takes_symbol(Ref(symbol.name, 0, value.modifier)):
        raise NoValue("no relocation serves this operand")
    fixup.location.contents.relocations.append(Relocation(fixup, kind.name, value.modifier, symbol, value.number))
