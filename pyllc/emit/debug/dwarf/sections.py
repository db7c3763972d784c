"""Writes units as the sections of DWARF. The size of everything is known, so only addresses need relocations."""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.dwarf import codes as DW
from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.emit.debug.dwarf.entry import Entry
from pyllc.emit.debug.dwarf.lists import ListWriter
from pyllc.emit.debug.dwarf.unit import Unit
from pyllc.emit.debug.files import string_bytes
from pyllc.mc import fragments as F
from pyllc.mc.expressions import Ref, Term
from pyllc.mc.format import ObjectFormat

UNIT_TYPE_COMPILE: Final = 1
LIST_SECTIONS: Final = {
    4: {DW.AT_ranges: "ranges", DW.AT_location: "loc"},
    5: {DW.AT_ranges: "rnglists", DW.AT_location: "loclists"},
}
LIST_HEADER_SIZE: Final = 12  # In DWARF 5.
ADDRESS_HEADER_SIZE: Final = 8


class SectionWriter:
    """`word` is the bytes of an address."""

    def __init__(self, format: ObjectFormat, version: int, word: int) -> None:
        self.format = format
        self.version = version
        self.word = word
        self.info = Buffer.empty()
        self.abbreviations = Buffer.empty()
        self.lists = {name: Buffer.empty() for name in LIST_SECTIONS[version]}  # By the attribute that has them.
        self.strings: dict[str, Term] = {}
        # dsymutil rewrites DWARF 5's lists with indexes into a table of addresses, but only fills one that is there.
        self._has_address_table = version >= 5 and not format.links_debug_sections
        self._strings_size = 0
        self._codes: dict[tuple[int, ...], int] = {}  # Of the abbreviations.
        self._links: list[tuple[int, str]] = []  # In this unit: where each is, and what it names.

    def _start_of(self, section: str, offset: int = 0) -> Term:
        return Ref(self._label_of(section), offset) if self.format.links_debug_sections else offset

    def _label_of(self, section: str) -> str:
        return self.format.label(f"debug_{section}")

    def add(self, unit: Unit) -> None:
        info, start = self.info, self.info.size
        self._add_code_of(unit)
        info.number(4, 0)  # Its length.
        info.number(2, self.version)
        if self.version >= 5:
            info.add(bytes([UNIT_TYPE_COMPILE, self.word]))
        info.number(4, self._start_of("abbrev"))
        if self.version < 5:
            info.byte(self.word)

        offsets: dict[Entry, int] = {}
        work: list[Entry | None] = [unit.root]  # None ends a list of children.
        while work:
            entry = work.pop()
            if entry is None:
                info.byte(0)
                continue
            offsets[entry] = info.size - start
            self._add_entry(entry)
            if entry.children:
                work.append(None)
                work.extend(reversed(entry.children))

        for at, reference in self._links:
            info.data[at : at + 4] = offsets[unit.entries[reference]].to_bytes(4, "little")
        self._links = []
        info.data[start : start + 4] = (info.size - start - 4).to_bytes(4, "little")

    def _add_code_of(self, unit: Unit) -> None:
        """Its line table and its addresses. The base of its lists is 0, as each function may have its own section."""
        unit.root.add(DW.AT_stmt_list, DW.FORM_sec_offset, Buffer.of(4, self._start_of("line")))
        if self._has_address_table:
            unit.root.add(DW.AT_addr_base, DW.FORM_sec_offset, Buffer.of(4, ADDRESS_HEADER_SIZE))
        if unit.functions:
            ranges = ListWriter("ranges", self.version, self.word)
            for function in unit.functions:
                ranges.add_addresses(function.start, function.end)
            unit.root.add(DW.AT_low_pc, DW.FORM_addr, bytes(self.word))
            unit.root.add(DW.AT_ranges, DW.FORM_sec_offset, ranges.finish())

    def _add_entry(self, entry: Entry) -> None:
        info = self.info
        info.unsigned(self._abbreviation(entry))
        for name, form, value in entry.attributes:
            if isinstance(value, bytes):
                info.add(value)
            elif isinstance(value, Buffer):
                is_list = form == DW.FORM_sec_offset and name in self.lists
                info.extend(self._placed(name, value) if is_list else value)
            elif form == DW.FORM_strp:
                info.number(4, self._string(value))
            else:
                self._links.append((info.size, value))
                info.number(4, 0)

    def _abbreviation(self, entry: Entry) -> int:
        """The code for an entry's tag, whether it has children, and the names and forms of its attributes."""
        shape = [entry.tag, int(bool(entry.children))]
        for name, form, _ in entry.attributes:
            shape += [name, form]
        key = tuple(shape)
        if key not in self._codes:
            self._codes[key] = len(self._codes) + 1
            for number in [len(self._codes), *shape, 0, 0]:
                self.abbreviations.unsigned(number)
        return self._codes[key]

    def _placed(self, name: int, contents: Buffer) -> Buffer:
        """Puts a list in its section, and gives its offset."""
        offset = self.lists[name].size + (LIST_HEADER_SIZE if self.version >= 5 else 0)
        self.lists[name].extend(contents)
        return Buffer.of(4, self._start_of(LIST_SECTIONS[self.version][name], offset))

    def _string(self, text: str) -> Term:
        """Each has a label of its own where the linker merges them, and else its offset."""
        if text in self.strings:
            return self.strings[text]
        if self.format.links_debug_sections:
            self.strings[text] = Ref(self.format.label(f"info_string{len(self.strings)}"))
        else:
            self.strings[text] = self._strings_size
            self._strings_size += len(string_bytes(text)) + 1
        return self.strings[text]

    def _open(self, section: str) -> list[F.Fragment]:
        return [self.format.debug_section(section), F.Label(self._label_of(section))]

    def fragments(self) -> list[F.Fragment]:
        """The assembler fills the section of lines."""
        self.abbreviations.byte(0)
        out = self._open("abbrev") + self.abbreviations.fragments() + self._open("info") + self.info.fragments()
        for name, section in LIST_SECTIONS[self.version].items():
            if self.lists[name].size:
                out += self._open(section) + self._list_header(self.lists[name].size) + self.lists[name].fragments()
        if self._has_address_table:
            out += self._open("addr") + self._header(ADDRESS_HEADER_SIZE)
        out.append(self.format.debug_section("str"))
        for text, label in self.strings.items():
            if isinstance(label, Ref):
                out.append(F.Label(label.name))
            out.append(F.Bytes(string_bytes(text) + b"\0"))
        return out + self._open("line")

    def _list_header(self, size: int) -> list[F.Fragment]:
        """DWARF 5's ends with a count of no offsets."""
        return [*self._header(size + LIST_HEADER_SIZE), F.Value(4, 0)] if self.version >= 5 else []

    def _header(self, size: int) -> list[F.Fragment]:
        """For a table of `size` bytes in all: its length, the version, and the sizes of an address and of a segment."""
        fields = [(4, size - 4), (2, self.version), (1, self.word), (1, 0)]
        return [F.Value(width, number) for width, number in fields]
