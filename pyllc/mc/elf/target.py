"""From fragments to an ELF object file. Each target has a subclass that says what is its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyllc.mc import fragments as F
from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.assemble.contents import Contents
from pyllc.mc.assemble.frames import FrameConventions, FrameTable
from pyllc.mc.assemble.lines import line_table
from pyllc.mc.elf.section import TEXT, ElfSection
from pyllc.mc.elf.writer import ElfMachine, ElfWriter
from pyllc.mc.forms import FormTable

if TYPE_CHECKING:
    from pyllc.mc.parse.parser import Parser


class ElfTarget:
    def __init__(self, forms: FormTable, machine: ElfMachine) -> None:
        self.assembler = Assembler(forms, TEXT)
        self.machine = machine
        self.frame_conventions: FrameConventions | None = None

    def parser(self) -> Parser | None:
        """For the user's assembly. It is asked for only if there is some."""
        return None

    def annotate(self) -> None:
        """Adds the target's own symbols and sections about the others, which are laid out."""

    def order(self, sections: list[Contents]) -> list[Contents]:
        """The sections for the file. By default, all of them in the order in which they were opened."""
        return sections

    def object_file(self, fragments: list[F.Fragment]) -> bytes:
        assembler = self.assembler
        parser: Parser | None = None
        for fragment in fragments:
            if not isinstance(fragment, F.Assembly):
                assembler.add(fragment)
                continue
            parser = parser or self.parser()
            if parser is None:
                raise assembler.error("this target cannot assemble the module's own assembly")
            parser.parse(fragment)
        if parser is not None:
            parser.finish()
        assembler.lay_out()
        self.annotate()
        self._add_frames()
        self._add_lines()
        if assembler.idents:
            assembler.add(ElfSection(".comment", "MS", "progbits", 1))
            assembler.add_all([F.Bytes(text + b"\0") for text in [b"", *assembler.idents]])
        assembler.finish()
        return ElfWriter(assembler, self.order(list(assembler.sections.values())), self.machine).write()

    def _add_frames(self) -> None:
        assembler = self.assembler
        if not assembler.frames:
            return
        if self.frame_conventions is None:
            raise assembler.error("this target has no call-frame information")
        table = FrameTable(self.frame_conventions, self.machine.word, assembler.label_at)
        for frame in assembler.frames:
            table.add(frame)
        assembler.add_all([ElfSection(".eh_frame", "a"), *table.out])

    def _add_lines(self) -> None:
        assembler = self.assembler
        if max(assembler.files, default=0) > 0:
            table = line_table(
                assembler.root_file, assembler.files, assembler.lines, self.machine.word, assembler.label_at
            )
            assembler.add_all([ElfSection(".debug_line", ""), *table])
