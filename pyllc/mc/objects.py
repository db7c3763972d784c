"""From fragments to an object file. Each object format has a subclass, and each target a subclass of that."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyllc.mc import fragments as F
from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.assemble.lines import line_table

if TYPE_CHECKING:
    from pyllc.mc.parse.parser import Parser


class ObjectTarget:
    """`word` is the bytes of an address, and `lines` is the section for the line table."""

    def __init__(self, assembler: Assembler, word: int, lines: F.Section) -> None:
        self.assembler = assembler
        self.word = word
        self.lines = lines

    def parser(self) -> Parser | None:
        """For the user's assembly. It is asked for only if there is some."""
        return None

    def annotate(self) -> None:
        """Adds the target's own symbols and sections about the others, which are laid out."""

    def add_frames(self) -> None:
        """Adds the sections for the assembler's call-frame information, of which there is some."""
        raise NotImplementedError

    def write(self) -> bytes:
        """Finishes the assembler, and gives the file."""
        raise NotImplementedError

    def object_file(self, fragments: list[F.Fragment]) -> bytes:
        assembler = self.assembler
        self._assemble(fragments)
        assembler.lay_out()
        self.annotate()
        if assembler.frames:
            self.add_frames()
        if max(assembler.files, default=0) > 0:
            table = line_table(assembler.root_file, assembler.files, assembler.lines, self.word, assembler.label_at)
            assembler.add_all([self.lines, *table])
        return self.write()

    def _assemble(self, fragments: list[F.Fragment]) -> None:
        parser: Parser | None = None
        for fragment in fragments:
            if not isinstance(fragment, F.Assembly):
                self.assembler.add(fragment)
                continue
            parser = parser or self.parser()
            if parser is None:
                raise self.assembler.error("this target cannot assemble the module's own assembly")
            parser.parse(fragment)
        if parser is not None:
            parser.finish()
