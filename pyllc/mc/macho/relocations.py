"""Mach-O's relocations. One names a symbol; an addend is in the data, or for an instruction in an entry of its own."""

from __future__ import annotations

import struct
from typing import Final

from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.assemble.contents import Contents, Location, Relocation, Symbol, failure
from pyllc.mc.expressions import GOT_ENTRY, HERE
from pyllc.mc.macho.section import MachOSection
from pyllc.mc.macho.symbols import Addresses, SymbolTable, is_temporary

LARGEST_ADDEND: Final = 1 << 23  # Of an instruction. The entry has 24 bits for it.
INSTRUCTION_SIZE: Final = 4


class RelocationType:
    """`takes_addend` is False for one that asks for a symbol's entry in a table."""

    def __init__(self, number: int, pc_relative: bool = False, takes_addend: bool = True) -> None:
        self.number = number
        self.pc_relative = pc_relative
        self.takes_addend = takes_addend


class RelocationTypes:
    """A machine's. `operands` has those of instructions, by an operand's kind and its modifier."""

    def __init__(
        self, address: int, subtractor: int, addend: int, got: int, operands: dict[tuple[str, str], RelocationType]
    ) -> None:
        self.address = RelocationType(address)
        self.subtractor = RelocationType(subtractor)  # It goes ahead of the address that it is taken from.
        self.addend = RelocationType(addend)  # It goes ahead of the relocation of an instruction.
        self.got = RelocationType(got, pc_relative=True)
        self.operands = operands


class Entry:
    """`target` is a symbol; or a number, which is that of a section or is an addend."""

    def __init__(self, offset: int, kind: RelocationType, size: int, target: Symbol | int) -> None:
        self.offset = offset
        self.kind = kind
        self.size = size
        self.target = target

    def pack(self, symbols: SymbolTable) -> bytes:
        target = self.target
        number = 1 << 27 | symbols.indexes[target] if isinstance(target, Symbol) else target % (1 << 24)
        info = self.kind.number << 28 | (self.size.bit_length() - 1) << 25 | self.kind.pc_relative << 24
        return struct.pack("<II", self.offset, info | number)


def macho_section(contents: Contents) -> MachOSection:
    assert isinstance(contents.section, MachOSection)
    return contents.section


def _is_only_a_label(symbol: Symbol, location: Location) -> bool:
    """Among literals, a named label becomes a symbol: the linker finds the one that is meant only by that."""
    if symbol.name == HERE or symbol.name.startswith("\0"):
        return True
    return is_temporary(symbol.name) and not symbol.exported and not macho_section(location.contents).holds_literals


class Relocator:
    def __init__(self, assembler: Assembler, addresses: Addresses, types: RelocationTypes) -> None:
        self.assembler = assembler
        self.addresses = addresses
        self.types = types

    def entries(self, contents: Contents) -> list[Entry]:
        """From the last address down, as Apple's tools have them. It puts the addends of data in the section."""
        found = []
        for relocation in reversed(contents.relocations):
            if relocation.size:
                found += self._for_data(contents, relocation)
            else:
                found += self._for_instruction(relocation)
        return found

    def _named(self, symbol: Symbol) -> tuple[Symbol, int]:
        """The symbol that a relocation names for one, and the distance from that. A label gives way to its piece."""
        location = symbol.location
        if location is not None and _is_only_a_label(symbol, location):
            symbol = location.chunk.symbol or self._start_of(location.contents)
        symbol.relocated = True
        if location is None or symbol.location is None:
            return symbol, 0
        return symbol, location.address - symbol.location.address

    def _start_of(self, contents: Contents) -> Symbol:
        """A symbol for what a section has ahead of its first."""
        symbol = self.assembler.evaluator.symbol(f"ltmp{self.addresses.numbers[contents] - 1}")
        symbol.location = Location(contents.chunks[0], 0)
        return symbol

    def _for_instruction(self, relocation: Relocation) -> list[Entry]:
        kind = self.types.operands.get((relocation.kind, relocation.modifier))
        symbol, distance = self._named(relocation.symbol)
        addend = distance + relocation.addend
        if kind is None or (addend and not kind.takes_addend) or not -LARGEST_ADDEND <= addend < LARGEST_ADDEND:
            raise self._lacking(relocation)
        entry = Entry(relocation.address, kind, INSTRUCTION_SIZE, symbol)
        return [Entry(relocation.address, self.types.addend, INSTRUCTION_SIZE, addend), entry] if addend else [entry]

    def _for_data(self, contents: Contents, relocation: Relocation) -> list[Entry]:
        offset, size, location = relocation.address, relocation.size, relocation.symbol.location
        if relocation.modifier:
            return [self._got_entry(contents, relocation)]
        if size not in (4, 8):
            raise self._lacking(relocation)
        if "debug" in macho_section(contents).attributes and location is not None and relocation.minus is None:
            # Debuggers read such a section as it is, so it has the address within this file.
            _put(contents, relocation, self.addresses.of(location) + relocation.addend)
            return [Entry(offset, self.types.address, size, self.addresses.numbers[location.contents])]
        symbol, addend = self._named(relocation.symbol)
        entries = [Entry(offset, self.types.address, size, symbol)]
        if relocation.minus is not None:
            subtracted, distance = self._named(relocation.minus)
            entries.insert(0, Entry(offset, self.types.subtractor, size, subtracted))
            addend -= distance
        _put(contents, relocation, addend + relocation.addend)
        return entries

    def _got_entry(self, contents: Contents, relocation: Relocation) -> Entry:
        """Only as its distance from the data itself. Apple's linker counts on the data to hold its offset, negated."""
        here = None if relocation.minus is None else relocation.minus.location
        is_from_here = here is not None and here.address - relocation.addend == relocation.address
        if relocation.modifier != GOT_ENTRY or relocation.size != 4 or not is_from_here:
            raise self._lacking(relocation)
        _put(contents, relocation, -relocation.address)
        return Entry(relocation.address, self.types.got, relocation.size, self._named(relocation.symbol)[0])

    def _lacking(self, relocation: Relocation) -> Exception:
        what = f"{relocation.kind} {relocation.modifier}".strip()
        return failure(relocation.source, f"'{relocation.symbol.name}' needs a relocation ({what}) that Mach-O lacks")


def _put(contents: Contents, relocation: Relocation, value: int) -> None:
    start, size = relocation.address, relocation.size
    contents.image[start : start + size] = (value % (1 << 8 * size)).to_bytes(size, "little")
