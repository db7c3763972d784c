"""Xtensa's object files.

GNU ld relaxes them by the tables `.xt.prop` and `.xt.lit`, which say what each range of bytes is. It may merge and
drop literals, so every `l32r` of one has a relocation. It may not change code, so branches within a section need none.
That also keeps `call8` and `loop` from linkers whose own core lacks them, and which could not relocate them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyllc.mc.assemble.contents import Contents, Location
from pyllc.mc.elf.symbols import elf_section
from pyllc.mc.elf.target import ElfTarget
from pyllc.mc.elf.writer import ElfMachine
from pyllc.mc.expressions import Ref
from pyllc.mc.forms import FormTable
from pyllc.mc.fragments import Align, Value
from pyllc.targets.xtensa.mc.sections import holds_literals, literal_section, table_section

if TYPE_CHECKING:
    from pyllc.mc.parse.parser import Parser

EM_XTENSA: Final = 94
HAS_TABLES: Final = 0x300  # EF_XTENSA_XT_INSN and EF_XTENSA_XT_LIT.
SLOT0_OP: Final = 20  # The linker decodes the instruction to find its operand.
RELOCATIONS: Final = {
    ("data4", ""): 1,
    ("data4", "PLT"): 6,
    ("relative4", ""): 14,
    ("data4", "TPOFF"): 53,
    **{(kind, ""): SLOT0_OP for kind in ("call", "jump", "branch12", "branch8", "ahead8", "ahead6", "literal")},
}
# The properties of a range.
LITERAL: Final = 0x1
INSTRUCTIONS: Final = 0x2
DATA: Final = 0x4
NO_TRANSFORM: Final = 0x100


class XtensaElf(ElfTarget):
    def __init__(self, forms: FormTable) -> None:
        machine = ElfMachine(EM_XTENSA, 4, HAS_TABLES, RELOCATIONS)
        machine.thread_local_modifiers = ["TPOFF"]
        super().__init__(forms, machine)

    def parser(self) -> Parser:
        from pyllc.targets.xtensa.mc.parser import XtensaParser

        return XtensaParser(self.assembler)

    def annotate(self) -> None:
        for contents in list(self.assembler.sections.values()):
            ranges = contents.ranges()
            has_code = any([is_code for _, _, is_code in ranges])
            if holds_literals(elf_section(contents)) and ranges and not has_code:
                self._describe(".xt.lit", contents, [(0, contents.size)])
                self._describe(".xt.prop", contents, [(0, contents.size, LITERAL)])
            elif ranges and (has_code or contents.section.executable):
                kinds = {True: INSTRUCTIONS | NO_TRANSFORM, False: DATA | NO_TRANSFORM}
                self._describe(".xt.prop", contents, [(start, end - start, kinds[code]) for start, end, code in ranges])

    def _describe(self, table: str, contents: Contents, entries: list[tuple[int, ...]]) -> None:
        """An entry has an address, a size and perhaps its properties."""
        assembler = self.assembler
        first = assembler.label_at(Location(contents.chunks[0], 0))
        assembler.add_all([table_section(table, elf_section(contents)), Align(4)])
        for entry in entries:
            assembler.add(Value(4, Ref(first, entry[0])))
            assembler.add_all([Value(4, number) for number in entry[1:]])

    def order(self, sections: list[Contents]) -> list[Contents]:
        """`l32r` reads only backwards, so each section of literals is just ahead of its code."""
        by_key = self.assembler.sections
        owned = {each: by_key.get(literal_section(elf_section(each)).key) for each in sections}
        ordered: dict[Contents, None] = {}
        for contents in sections:
            literals = owned[contents]
            if literals is not None:
                ordered[literals] = None
            ordered[contents] = None
        return list(ordered)
