"""Writes a finished assembler's sections as a relocatable, little-endian ELF file of either width."""

from __future__ import annotations

import struct
from typing import Final

from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.assemble.contents import Contents, Relocation, Symbol, failure
from pyllc.mc.assemble.strings import Strings
from pyllc.mc.elf.section import NO_SYMBOL
from pyllc.mc.elf.symbols import ESCAPE, FIRST_RESERVED, SymbolTable, elf_section
from pyllc.mc.expressions import HERE
from pyllc.mc.fragments import Trait

SECTION_TYPES: Final = {
    "progbits": 1, "symtab": 2, "strtab": 3, "rela": 4, "note": 7, "nobits": 8, "rel": 9, "init_array": 14,
    "fini_array": 15, "preinit_array": 16, "group": 17, "symtab_shndx": 18,
}  # fmt: skip
# By the assembler's letters. `I` says that `info` is a section's number.
SECTION_FLAGS: Final = {
    "w": 1, "a": 2, "x": 4, "M": 0x10, "S": 0x20, "I": 0x40, "o": 0x80, "G": 0x200, "T": 0x400, "R": 0x200000,
    "e": 0x80000000,
}  # fmt: skip
RELOCATABLE: Final = 1
GNU_ABI: Final = 3  # Needed for indirect functions and retained sections.
COMDAT: Final = 1


class ElfMachine:
    """`relocations` has the number of each, by its operand's kind and its modifier. `word` is an address's bytes."""

    def __init__(self, number: int, word: int, flags: int, relocations: dict[tuple[str, str], int]) -> None:
        self.number = number
        self.word = word
        self.flags = flags
        self.relocations = relocations
        self.addends_in_place = False  # Whether an addend is in the section's bytes. Only data can be relocated so.
        self.address_modifiers = [""]  # Those that only take part of an address, so that any symbol near it will do.
        self.thread_local_modifiers: list[str] = []


class Header:
    """A section of the file."""

    def __init__(self, name: str, kind: str, flags: str = "", align: int = 1, entry_size: int = 0) -> None:
        self.name = name
        self.kind = SECTION_TYPES[kind] if kind in SECTION_TYPES else int(kind, 0)
        self.flags = sum([SECTION_FLAGS[letter] for letter in set(flags)])
        self.align = align
        self.entry_size = entry_size
        self.data = b""
        self.size = 0  # Of one that has no data in the file.
        self.link = 0
        self.info = 0


class Group:
    def __init__(self, number: int, comdat: bool) -> None:
        self.number = number
        self.comdat = comdat
        self.members: list[int] = []


class ElfWriter:
    def __init__(self, assembler: Assembler, sections: list[Contents], machine: ElfMachine) -> None:
        self.assembler = assembler
        self.sections = sections
        self.machine = machine
        self.headers = [Header("", "0", "", 0)]
        self.numbers: dict[Contents, int] = {}  # The header of its relocations, if it has any, is the next.
        self.groups: dict[str, Group] = {}

    def write(self) -> bytes:
        for contents in self.sections:
            self._add_section(contents)
        bases = [self._base(each) for contents in self.sections for each in contents.relocations]
        wanted = [base for base in dict.fromkeys(bases) if isinstance(base, Contents)]
        symbols = SymbolTable(self.assembler, self.numbers, wanted)
        table = len(self.headers)  # The number that the table of symbols gets.
        for contents in self.sections:
            self._fill_section(contents, symbols, table)
        for name, group in self.groups.items():
            header, words = self.headers[group.number], [COMDAT if group.comdat else 0, *group.members]
            header.data = struct.pack(f"<{len(words)}I", *words)
            header.link, header.info = table, symbols.signature(name, group.number)
        strings = Strings()
        self._add_tables(symbols, strings)
        return self._image(strings, table + 1)

    def _add(self, header: Header) -> int:
        self.headers.append(header)
        return len(self.headers) - 1

    def _add_section(self, contents: Contents) -> None:
        """A group's header comes before those of its members."""
        section, word = elf_section(contents), self.machine.word
        if section.group and section.group not in self.groups:
            self.groups[section.group] = Group(self._add(Header(".group", "group", "", 4, 4)), section.comdat)
            self._keep_signature(section.group)
        entry_size = word if section.kind.endswith("_array") else section.entry_size
        members = [self._add(Header(section.name, section.kind, section.flags, contents.align, entry_size))]
        self.numbers[contents] = members[0]
        if contents.relocations:
            kind, fields = ("rel", 2) if self.machine.addends_in_place else ("rela", 3)
            flags = "IG" if section.group else "I"
            members.append(self._add(Header(f".{kind}{section.name}", kind, flags, word, fields * word)))
        if section.group:
            self.groups[section.group].members += members

    def _keep_signature(self, name: str) -> None:
        """A group is named by a symbol. If the file has no other use for that name, it is a local one."""
        symbols = self.assembler.evaluator.symbols
        if name not in symbols:
            self.assembler.evaluator.symbol(name).traits.append(Trait.LOCAL)
        symbols[name].relocated = True

    def _base(self, relocation: Relocation) -> Symbol | Contents:
        """What a relocation names. A local symbol gives way to its section, unless the linker needs to know it."""
        symbol, modifier = relocation.symbol, relocation.modifier
        location = symbol.location
        if location is not None and not symbol.exported and Trait.INDIRECT_FUNCTION not in symbol.traits:
            # A linker finds a merged constant by the symbol's offset, and adds the addend afterwards.
            flags = elf_section(location.contents).flags
            is_needed = "T" in flags or ("M" in flags and relocation.addend != 0)
            if symbol.name == HERE or (modifier in self.machine.address_modifiers and not is_needed):
                return location.contents
        if modifier in self.machine.thread_local_modifiers and Trait.THREAD_LOCAL not in symbol.traits:
            symbol.traits.insert(0, Trait.THREAD_LOCAL)
        symbol.relocated = True
        return symbol

    def _fill_section(self, contents: Contents, symbols: SymbolTable, table: int) -> None:
        number, section = self.numbers[contents], elf_section(contents)
        if contents.relocations:
            header = self.headers[number + 1]
            header.data = b"".join([self._relocation(contents, each, symbols) for each in contents.relocations])
            header.link, header.info = table, number
        header = self.headers[number]
        header.data, header.size = bytes(contents.image), contents.size
        if section.linked and section.linked != NO_SYMBOL:
            location = self.assembler.evaluator.symbol(section.linked).location
            if location is None:
                raise self.assembler.error(f"the section {section.name} goes with '{section.linked}', which is in none")
            header.link = self.numbers[location.contents]

    def _relocation(self, contents: Contents, relocation: Relocation, symbols: SymbolTable) -> bytes:
        number = self.machine.relocations.get((relocation.kind, relocation.modifier))
        if number is None:
            what = f"{relocation.kind} {relocation.modifier}".strip()
            raise failure(relocation.source, f"'{relocation.symbol.name}' needs a relocation ({what}) that ELF lacks")
        base, address, addend = self._base(relocation), relocation.address, relocation.addend
        if isinstance(base, Contents) and relocation.symbol.location is not None:
            addend += relocation.symbol.location.address
        index = symbols.indexes[base]
        if self.machine.word == 8:
            return struct.pack("<3Q", address, index << 32 | number, addend % (1 << 64))
        entry, packed_addend = struct.pack("<2I", address, index << 8 | number), struct.pack("<I", addend % (1 << 32))
        if not self.machine.addends_in_place:
            return entry + packed_addend
        contents.image[address : address + 4] = packed_addend
        return entry

    def _add_tables(self, symbols: SymbolTable, strings: Strings) -> None:
        """The symbols, then one table of strings for their names and the sections'."""
        word = self.machine.word
        table = Header(".symtab", "symtab", "", word, 24 if word == 8 else 16)
        number = self._add(table)
        table.data, table.link, table.info = symbols.pack(word, strings), number + 1, symbols.first_global
        names = Header(".strtab", "strtab")
        self._add(names)
        if number >= FIRST_RESERVED:
            large = Header(".symtab_shndx", "symtab_shndx", "", 4, 4)
            large.data, large.link = symbols.pack_large_numbers(), number
            self._add(large)
        for header in self.headers:
            strings.add(header.name)
        names.data = bytes(strings.data)

    def _identity(self) -> bytes:
        is_gnu = any(["R" in elf_section(contents).flags for contents in self.sections]) or any(
            [Trait.INDIRECT_FUNCTION in symbol.traits for symbol in self.assembler.evaluator.symbols.values()]
        )
        return b"\x7fELF" + bytes([self.machine.word // 4, 1, 1, GNU_ABI if is_gnu else 0])

    def _image(self, strings: Strings, names_number: int) -> bytes:
        """The file's header, the contents of the sections, and their headers."""
        machine, count = self.machine, len(self.headers)
        wide = "Q" if machine.word == 8 else "I"
        file_header, section_header = struct.Struct(f"<16s2HI3{wide}I6H"), struct.Struct(f"<2I4{wide}2I2{wide}")
        if count >= FIRST_RESERVED:  # Numbers that are too large for the file's header are in the first section's.
            self.headers[0].size, count = count, 0
        if names_number >= FIRST_RESERVED:
            self.headers[0].link, names_number = names_number, ESCAPE
        parts: list[bytes] = []
        table: list[bytes] = []
        end = file_header.size
        for header in self.headers:
            padding = -end % header.align if header.data else 0
            offset, size = end + padding if header.kind else 0, len(header.data) or header.size
            if size >> 8 * machine.word:
                raise self.assembler.error(f"the section {header.name} is too large")
            placement = (header.flags, 0, offset, size, header.link, header.info, header.align, header.entry_size)
            table.append(section_header.pack(strings.add(header.name), header.kind, *placement))
            parts += [bytes(padding), header.data]
            end += padding + len(header.data)
        padding = -end % machine.word
        sizes = (file_header.size, 0, 0, section_header.size, count, names_number)
        start = (self._identity(), RELOCATABLE, machine.number, 1, 0, 0, end + padding, machine.flags)
        return b"".join([file_header.pack(*start, *sizes), *parts, bytes(padding), *table])
