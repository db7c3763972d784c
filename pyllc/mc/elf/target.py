"""From fragments to an ELF object file. Each target has a subclass that says what is its own."""

from __future__ import annotations

from pyllc.mc import fragments as F
from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.assemble.contents import Contents
from pyllc.mc.assemble.frames import FrameConventions, FrameTable
from pyllc.mc.elf.section import TEXT, ElfSection
from pyllc.mc.elf.writer import ElfMachine, ElfWriter
from pyllc.mc.forms import FormTable
from pyllc.mc.objects import ObjectTarget


class ElfTarget(ObjectTarget):
    def __init__(self, forms: FormTable, machine: ElfMachine) -> None:
        super().__init__(Assembler(forms, TEXT), machine.word, ElfSection(".debug_line", ""))
        self.machine = machine
        self.frame_conventions: FrameConventions | None = None

    def order(self, sections: list[Contents]) -> list[Contents]:
        """The sections for the file. By default, all of them in the order in which they were opened."""
        return sections

    def add_frames(self) -> None:
        assembler = self.assembler
        if self.frame_conventions is None:
            raise assembler.error("this target has no call-frame information")
        table = FrameTable(self.frame_conventions, self.word, assembler.label_at)
        for frame in assembler.frames:
            table.add(frame)
        assembler.add_all([ElfSection(".eh_frame", "a"), *table.out])

    def write(self) -> bytes:
        assembler = self.assembler
        if assembler.idents:
            assembler.add(ElfSection(".comment", "MS", "progbits", 1))
            assembler.add_all([F.Bytes(text + b"\0") for text in [b"", *assembler.idents]])
        assembler.finish()
        return ElfWriter(assembler, self.order(list(assembler.sections.values())), self.machine).write()
