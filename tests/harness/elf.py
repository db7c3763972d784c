"""What a linker sees of a little-endian ELF object, as a set of lines that can be compared."""

import struct
from collections import namedtuple

Section = namedtuple("Section", "name type flags address offset size link info alignment entry_size")
Symbol = namedtuple("Symbol", "name info other section value size")

SECTION_TYPES = {
    1: "progbits", 2: "symtab", 3: "strtab", 4: "rela", 7: "note", 8: "nobits", 14: "init_array", 15: "fini_array",
    16: "preinit_array", 17: "group", 0x6FFF4C01: "linker_options", 0x6FFF4C04: "dependent_libraries",
}  # fmt: skip
FLAGS = {"a": 2, "w": 1, "x": 4, "M": 0x10, "S": 0x20, "o": 0x80, "G": 0x200, "T": 0x400, "R": 1 << 21, "e": 1 << 31}
BINDINGS = {0: "local", 1: "global", 2: "weak", 10: "unique"}
SYMBOL_TYPES = {0: "notype", 1: "object", 2: "function", 3: "section", 4: "file", 5: "common", 6: "tls", 10: "ifunc"}
VISIBILITIES = ["default", "internal", "hidden", "protected"]
SPECIAL_SECTIONS = {0: "undefined", 0xFFF1: "absolute", 0xFFF2: "common"}
# The assembler's own tables. Groups are described by their members.
TABLES = ("symtab", "strtab", "rela", "group")
# Sections whose every byte is for the linker or for people, by type or by name.
MESSAGES = ("note", "linker_options", "dependent_libraries", ".comment", ".GCC.command.line")


class Elf:
    def __init__(self, path):
        self.data = path.read_bytes()
        wide = self.data[4] == 2
        start, size, count, names = struct.unpack_from("<40xQ10x3H" if wide else "<32xI10x3H", self.data)
        rows = struct.iter_unpack("<2I4Q2I2Q" if wide else "<10I", self.data[start : start + size * count])
        sections = [Section(*row) for row in rows]
        self.sections = [
            each._replace(name=self._string(sections[names], each.name), type=SECTION_TYPES.get(each.type, each.type))
            for each in sections
        ]
        (table,) = [each for each in self.sections if each.type == "symtab"]
        self.symbols = []
        for name, *rest in struct.iter_unpack("<I2BH2Q" if wide else "<3I2BH", self._contents(table)):
            fields = rest if wide else rest[2:] + rest[:2]
            self.symbols.append(Symbol(self._string(self.sections[table.link], name), *fields))

    def contents(self, name):
        """The bytes of all sections of this name."""
        return b"".join(self._contents(section) for section in self.sections if section.name == name)

    def _contents(self, section):
        return self.data[section.offset : section.offset + section.size]

    def _string(self, table, offset):
        start = table.offset + offset
        return self.data[start : self.data.index(0, start)].decode(errors="backslashreplace")

    def facts(self):
        return {*self._section_facts(), *self._symbol_facts()}

    def _groups(self):
        """The group of each section that has one, by the section's number."""
        groups = {}
        for section in self.sections:
            if section.type == "group":
                is_comdat, *members = struct.unpack(f"<{section.size // 4}I", self._contents(section))
                key = self.symbols[section.info]
                name = key.name or self.sections[key.section].name
                groups |= dict.fromkeys(members, f"{'comdat' if is_comdat else 'group'}={name}")
        return groups

    def _section_facts(self):
        groups = self._groups()
        for number, section in enumerate(self.sections):
            is_unused = not section.size and section.name in ("", ".text", ".data", ".bss")
            if section.type in TABLES or is_unused:
                continue
            flags = "".join(letter for letter, bit in FLAGS.items() if section.flags & bit)
            words = ["section", section.name, str(section.type), f'"{flags}"']
            if "M" in flags:
                words.append(f"entry={section.entry_size}")
            if "o" in flags:
                words.append(f"follows={self.sections[section.link].name}")
            if number in groups:
                words.append(groups[number])
            yield " ".join(words)
            if section.size and (section.type in MESSAGES or section.name in MESSAGES):
                yield f"contents {section.name} {self._contents(section)}"

    def _symbol_facts(self):
        for symbol in self.symbols[1:]:
            binding, kind = BINDINGS[symbol.info >> 4], SYMBOL_TYPES[symbol.info & 15]
            is_label = binding == "local" and (symbol.name.startswith(".L") or symbol.name in ("$x", "$d"))
            if kind == "section" or is_label:
                continue
            home = SPECIAL_SECTIONS.get(symbol.section) or self.sections[symbol.section].name
            size = f" size={symbol.size}" if kind in ("object", "tls") else ""
            yield f"symbol {symbol.name} {binding} {kind} {VISIBILITIES[symbol.other & 3]} in {home}{size}"
