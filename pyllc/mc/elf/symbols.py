"""The table of symbols of an ELF file."""

from __future__ import annotations

import struct
from typing import Final

from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.assemble.contents import Contents, Symbol, failure
from pyllc.mc.assemble.strings import Strings
from pyllc.mc.assemble.values import NoValue
from pyllc.mc.elf.names import TEMPORARY
from pyllc.mc.elf.section import ElfSection
from pyllc.mc.fragments import Trait

LOCAL: Final = 0
GLOBAL: Final = 1
WEAK: Final = 2
NO_TYPE: Final = 0
OBJECT: Final = 1
SECTION: Final = 3
FILE: Final = 4
THREAD_LOCAL: Final = 6
TYPES: Final = {Trait.OBJECT: OBJECT, Trait.FUNCTION: 2, Trait.THREAD_LOCAL: THREAD_LOCAL, Trait.INDIRECT_FUNCTION: 10}
OTHER_BITS: Final = {Trait.INTERNAL: 1, Trait.HIDDEN: 2, Trait.PROTECTED: 3, Trait.VARIANT_CONVENTION: 0x80}
# In the place of a section's number. They are negative here, and cut to 16 bits in the file.
ABSOLUTE: Final = -15
COMMON: Final = -14
FIRST_RESERVED: Final = 0xFF00  # A number from here on is in a table of its own, and `ESCAPE` stands for it.
ESCAPE: Final = 0xFFFF
SUFFIX_MARK: Final = "\0"  # What follows it in a name only tells local symbols apart, and is not written.


def elf_section(contents: Contents) -> ElfSection:
    assert isinstance(contents.section, ElfSection)
    return contents.section


class Entry:
    def __init__(self, name: str, binding: int, kind: int, section: int, value: int = 0) -> None:
        self.name = name
        self.binding = binding
        self.kind = kind
        self.section = section
        self.value = value
        self.size = 0
        self.other = 0


class SymbolTable:
    """`numbers` has the number of each section. `wanted` has those that need a symbol of their own."""

    def __init__(self, assembler: Assembler, numbers: dict[Contents, int], wanted: list[Contents]) -> None:
        self.assembler = assembler
        self.numbers = numbers
        self.entries = [Entry("", LOCAL, NO_TYPE, 0)]
        self.indexes: dict[Symbol | Contents, int] = {}
        if 0 in assembler.files:
            self.entries.append(Entry(assembler.files[0].path.decode(errors="surrogateescape"), LOCAL, FILE, ABSOLUTE))
        for contents in wanted:
            self._add(contents, Entry("", LOCAL, SECTION, numbers[contents]))
        listed = [(symbol, self._entry(symbol)) for symbol in list(assembler.evaluator.symbols.values())]
        for symbol, entry in listed:
            if entry is not None and entry.binding == LOCAL:
                self._add(symbol, entry)
        self.first_global = len(self.entries)
        for symbol, entry in listed:
            if entry is not None and entry.binding != LOCAL:
                self._add(symbol, entry)

    def _add(self, owner: Symbol | Contents, entry: Entry) -> None:
        self.indexes[owner] = len(self.entries)
        self.entries.append(entry)

    def signature(self, name: str, group: int) -> int:
        """The index of the symbol that names a group. One that only does that is put in the group's own section."""
        symbol = self.assembler.evaluator.symbols.get(name)
        assert symbol is not None
        entry = self.entries[self.indexes[symbol]]
        if not entry.section and entry.binding == LOCAL:
            entry.section = group
        return self.indexes[symbol]

    def _entry(self, symbol: Symbol) -> Entry | None:
        """None for a symbol that the file does without."""
        name, base = symbol.name, self._base(symbol)
        is_temporary = name.startswith((TEMPORARY, SUFFIX_MARK))
        if not symbol.defined and is_temporary and symbol.relocated and Trait.LOCAL not in symbol.traits:
            raise self.assembler.error(f"'{name.strip(SUFFIX_MARK)}' is not defined")
        if not symbol.relocated and is_temporary and not (symbol.defined and symbol.exported):
            return None
        if not symbol.relocated and not symbol.defined and not symbol.traits:
            return None
        entry = Entry(name.partition(SUFFIX_MARK)[0], _binding(symbol), _kind(symbol, base), 0)
        entry.size = symbol.size or (0 if base is None else base.size)
        entry.other = sum([OTHER_BITS.get(trait, 0) for trait in set(symbol.traits)])
        if symbol.location is not None:
            entry.section, entry.value = self.numbers[symbol.location.contents], symbol.location.address
        elif symbol.common_align:
            entry.section, entry.value = COMMON, symbol.common_align
        elif symbol.term is not None:
            value = self.assembler.evaluator.assigned_value(symbol)
            if not value.absolute:  # It stands for another file's symbol, which its uses have named in its place.
                return None
            entry.section, entry.value = ABSOLUTE, value.number
        return entry

    def _base(self, symbol: Symbol) -> Symbol | None:
        """What an assigned symbol is an alias of. It gets its location on the way."""
        if symbol.term is None:
            return None
        try:
            return self.assembler.evaluator.assigned_value(symbol).plus
        except NoValue as reason:
            raise failure(symbol.source, f"the value of '{symbol.name}': {reason}") from None

    def pack(self, word: int, strings: Strings) -> bytes:
        mask, data = (1 << 8 * word) - 1, bytearray()
        for entry in self.entries:
            name, info = strings.add(entry.name), entry.binding << 4 | entry.kind
            section = ESCAPE if entry.section >= FIRST_RESERVED else entry.section & 0xFFFF
            if word == 8:
                data += struct.pack("<IBBHQQ", name, info, entry.other, section, entry.value & mask, entry.size & mask)
            else:
                data += struct.pack("<IIIBBH", name, entry.value & mask, entry.size & mask, info, entry.other, section)
        return bytes(data)

    def pack_large_numbers(self) -> bytes:
        numbers = [entry.section if entry.section >= FIRST_RESERVED else 0 for entry in self.entries]
        return struct.pack(f"<{len(numbers)}I", *numbers)


def _binding(symbol: Symbol) -> int:
    if Trait.WEAK in symbol.traits:
        return WEAK
    return GLOBAL if symbol.exported and Trait.LOCAL not in symbol.traits else LOCAL


def _kind(symbol: Symbol, base: Symbol | None) -> int:
    """An alias with no type of its own has that of its `base`."""
    if symbol.location is not None and "T" in elf_section(symbol.location.contents).flags:
        return THREAD_LOCAL
    for trait in symbol.traits + ([] if base is None else base.traits):
        if trait in TYPES:
            return TYPES[trait]
    return OBJECT if symbol.common_align else NO_TYPE
