"""Writes a finished assembler's sections as a 64-bit Mach-O object file.

The file has a header, the load commands, the sections' contents, their relocations, the symbols and the names.
"""

from __future__ import annotations

import struct
from typing import Final

from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.assemble.contents import Contents
from pyllc.mc.assemble.strings import Strings
from pyllc.mc.macho.fragments import BuildVersion, LinkerOption
from pyllc.mc.macho.relocations import RelocationTypes, Relocator, macho_section
from pyllc.mc.macho.symbols import Addresses, SymbolTable
from pyllc.mc.macho.versions import PLATFORMS, packed

MAGIC: Final = 0xFEEDFACF
OBJECT_FILE: Final = 1
SUBSECTIONS_VIA_SYMBOLS: Final = 0x2000
SOME_INSTRUCTIONS: Final = 0x400  # An attribute of a section.
ANY_ACCESS: Final = 7
MOST_SECTIONS: Final = 255
# The load commands.
SYMBOLS: Final = 0x02
SYMBOL_GROUPS: Final = 0x0B
SEGMENT: Final = 0x19
LINKER_OPTION: Final = 0x2D
BUILD_VERSION: Final = 0x32

HEADER: Final = struct.Struct("<8I")
SEGMENT_FIELDS: Final = struct.Struct("<16s4Q4I")
SECTION_FIELDS: Final = struct.Struct("<16s16s2Q8I")


def _aligned(data: bytes) -> bytes:
    return data + bytes(-len(data) % 8)


def _command(number: int, fields: bytes) -> bytes:
    fields = _aligned(fields)
    return struct.pack("<II", number, 8 + len(fields)) + fields


class MachOWriter:
    def __init__(self, assembler: Assembler, cpu_type: int, types: RelocationTypes) -> None:
        self.cpu_type = cpu_type
        self.directives = assembler.directives
        self.sections = sorted(assembler.sections.values(), key=lambda contents: contents.section.zero_filled)
        if len(self.sections) > MOST_SECTIONS:
            raise assembler.error(f"a Mach-O file has at most {MOST_SECTIONS} sections")
        self.addresses = Addresses(self.sections)
        relocator = Relocator(assembler, self.addresses, types)
        self.relocations = {contents: relocator.entries(contents) for contents in self.sections}
        self.symbols = SymbolTable(assembler, self.addresses)

    def write(self) -> bytes:
        strings = Strings()
        contents, symbols = _aligned(self._contents()), self.symbols.pack(strings)
        names = _aligned(bytes(strings.data))
        relocations = b"".join([entry.pack(self.symbols) for each in self.relocations.values() for entry in each])

        def commands(start: int) -> list[bytes]:
            """Their size does not depend on where the contents `start`."""
            table = start + len(contents) + len(relocations)
            found = [self._segment(start, len(contents)), *self._notes()]
            return found + self._symbol_commands(table, table + len(symbols), len(names))

        size = sum([len(command) for command in commands(0)])
        final = commands(HEADER.size + size)
        header = HEADER.pack(MAGIC, self.cpu_type, 0, OBJECT_FILE, len(final), size, SUBSECTIONS_VIA_SYMBOLS, 0)
        return b"".join([header, *final, contents, relocations, symbols, names])

    def _contents(self) -> bytes:
        """Each section lies at its address."""
        image = bytearray()
        for contents in self.sections:
            if not contents.section.zero_filled:
                image += bytes(self.addresses.starts[contents] - len(image)) + contents.image
        return bytes(image)

    def _segment(self, start: int, size: int) -> bytes:
        """An object file has one, with no name, for all of its sections."""
        memory_size = max(self.addresses.end, size)
        fields = SEGMENT_FIELDS.pack(b"", 0, memory_size, start, size, ANY_ACCESS, ANY_ACCESS, len(self.sections), 0)
        relocations_at = start + size
        for contents in self.sections:
            fields += self._section(contents, start, relocations_at)
            relocations_at += 8 * len(self.relocations[contents])
        return _command(SEGMENT, fields)

    def _section(self, contents: Contents, start: int, relocations_at: int) -> bytes:
        section, address = macho_section(contents), self.addresses.starts[contents]
        count = len(self.relocations[contents])
        has_code = any([is_code for _, is_code in contents.runs])
        return SECTION_FIELDS.pack(
            section.name.encode(),
            section.segment.encode(),
            address,
            contents.size,
            0 if section.zero_filled else start + address,
            contents.align.bit_length() - 1,
            relocations_at if count else 0,
            count,
            section.flags | (SOME_INSTRUCTIONS if has_code else 0),
            *[0] * 3,
        )

    def _notes(self) -> list[bytes]:
        commands = []
        for each in self.directives:
            if isinstance(each, BuildVersion):
                fields = struct.pack("<4I", PLATFORMS[each.platform], packed(each.version), packed(each.sdk), 0)
                commands.append(_command(BUILD_VERSION, fields))
            elif isinstance(each, LinkerOption):
                words = b"".join([word + b"\0" for word in each.words])
                commands.append(_command(LINKER_OPTION, struct.pack("<I", len(each.words)) + words))
        return commands

    def _symbol_commands(self, table: int, names: int, names_size: int) -> list[bytes]:
        """The second has the start and the length of each group of symbols, and nothing in its other tables."""
        symbols = self.symbols
        local, defined, needed = len(symbols.local), len(symbols.defined), len(symbols.needed)
        groups = struct.pack("<6I48x", 0, local, local, defined, local + defined, needed)
        return [
            _command(SYMBOLS, struct.pack("<4I", table, len(symbols.indexes), names, names_size)),
            _command(SYMBOL_GROUPS, groups),
        ]
