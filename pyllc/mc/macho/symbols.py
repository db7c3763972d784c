"""The table of symbols of a Mach-O file: the local ones, then those that it defines for others, then those it needs."""

from __future__ import annotations

import struct
from typing import Final

from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.assemble.contents import Contents, Location, Symbol, failure
from pyllc.mc.assemble.strings import Strings
from pyllc.mc.assemble.values import NoValue
from pyllc.mc.fragments import Trait
from pyllc.mc.macho.format import TEMPORARY

# The bits of a symbol's type.
EXTERNAL: Final = 0x01
ABSOLUTE: Final = 0x02
IN_SECTION: Final = 0x0E
PRIVATE_EXTERNAL: Final = 0x10
DESCRIPTIONS: Final = {
    Trait.KEPT: 0x20, Trait.WEAK_REFERENCE: 0x40, Trait.WEAK_DEFINITION: 0x80, Trait.WEAK_HIDEABLE: 0xC0,
    Trait.ALT_ENTRY: 0x200,
}  # fmt: skip
COMMON_ALIGNMENT_SHIFT: Final = 8  # Within the description.
LARGEST_COMMON_ALIGNMENT: Final = 1 << 15


def is_temporary(name: str) -> bool:
    return name.startswith((TEMPORARY, "\0"))


def _is_external(symbol: Symbol) -> bool:
    return symbol.exported or Trait.PRIVATE_EXTERN in symbol.traits


class Addresses:
    """The number of each section, from 1, and the address that the file gives it."""

    def __init__(self, sections: list[Contents]) -> None:
        self.numbers = {contents: number for number, contents in enumerate(sections, 1)}
        self.starts: dict[Contents, int] = {}
        self.end = 0
        for contents in sections:
            self.starts[contents] = self.end + -self.end % contents.align
            self.end = self.starts[contents] + contents.size

    def of(self, location: Location) -> int:
        return self.starts[location.contents] + location.address


class SymbolTable:
    """It is made once the relocations have marked the symbols that they name."""

    def __init__(self, assembler: Assembler, addresses: Addresses) -> None:
        self.assembler = assembler
        self.addresses = addresses
        listed = [symbol for symbol in list(assembler.evaluator.symbols.values()) if self._is_listed(symbol)]
        external = sorted([symbol for symbol in listed if _is_external(symbol)], key=lambda symbol: symbol.name)
        self.local = [symbol for symbol in listed if not _is_external(symbol)]
        self.defined = [symbol for symbol in external if symbol.defined and not symbol.common_align]
        self.needed = [symbol for symbol in external if not symbol.defined or symbol.common_align]
        self.indexes = {symbol: index for index, symbol in enumerate(self.local + self.defined + self.needed)}

    def _is_listed(self, symbol: Symbol) -> bool:
        if not symbol.defined:
            if symbol.relocated and is_temporary(symbol.name):
                raise self.assembler.error(f"'{symbol.name.strip(chr(0))}' is not defined")
            return symbol.relocated or bool(symbol.traits)
        if is_temporary(symbol.name) and not symbol.relocated and not _is_external(symbol):
            return False
        return symbol.term is None or self._value(symbol) is not None

    def _value(self, symbol: Symbol) -> int | None:
        """Of one that is assigned; None if it stands for another file's, which its uses have named in its place."""
        try:
            value = self.assembler.evaluator.assigned_value(symbol)
        except NoValue as reason:
            raise failure(symbol.source, f"the value of '{symbol.name}': {reason}") from None
        if symbol.location is not None:
            return self.addresses.of(symbol.location)
        if not value.absolute and _is_external(symbol):
            raise failure(symbol.source, f"'{symbol.name}' is another name for a symbol of another file")
        return value.number if value.absolute else None

    def _entry(self, symbol: Symbol, name: int) -> bytes:
        kind = EXTERNAL if _is_external(symbol) else 0
        kind |= PRIVATE_EXTERNAL if Trait.PRIVATE_EXTERN in symbol.traits else 0
        description, section, value = 0, 0, 0
        for trait in symbol.traits:
            description |= DESCRIPTIONS.get(trait, 0)
        if symbol.location is not None:
            kind |= IN_SECTION
            section, value = self.addresses.numbers[symbol.location.contents], self.addresses.of(symbol.location)
        elif symbol.common_align > LARGEST_COMMON_ALIGNMENT:
            raise failure(symbol.source, f"the common variable '{symbol.name}' is aligned beyond what Mach-O can say")
        elif symbol.common_align:
            description |= (symbol.common_align.bit_length() - 1) << COMMON_ALIGNMENT_SHIFT
            value = symbol.size
        elif symbol.term is not None:
            kind |= ABSOLUTE
            value = self._value(symbol) or 0
        return struct.pack("<IBBHQ", name, kind, section, description, value % (1 << 64))

    def pack(self, strings: Strings) -> bytes:
        return b"".join([self._entry(symbol, strings.add(symbol.name)) for symbol in self.indexes])
