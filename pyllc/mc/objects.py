"""From fragments to an object file. Each object format has a subclass, and each target a subclass of that."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyllc.mc import fragments as F
from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.assemble.lines import line_table
from pyllc.support.errors import AssemblyError, CompileError, together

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
        """Raises AssemblyError for text of the user's that pyllc cannot assemble itself."""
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

    def addresses(self, fragments: list[F.Fragment]) -> dict[str, int]:
        """Lays fragments out, packed or not, and writes no file. Gives each label's offset in its section."""
        self._assemble(self.assembler.encoder.pack(fragments))
        self.assembler.lay_out()
        symbols = self.assembler.evaluator.symbols
        return {name: symbol.location.address for name, symbol in symbols.items() if symbol.location is not None}

    def _assemble(self, fragments: list[F.Fragment]) -> None:
        parser: Parser | None = None
        errors: dict[str, CompileError] = {}  # The first in the inline assembly of each function.
        for fragment in fragments:
            if not isinstance(fragment, F.Assembly):
                if not errors or isinstance(fragment, F.Section):
                    self.assembler.add(fragment)
                continue
            parser = parser or self.parser()
            if parser is None:
                raise self.assembler.error("this target cannot assemble the module's own assembly")
            try:
                parser.parse(fragment)
            except AssemblyError as error:
                if not fragment.function:  # The functions may need what the rest of it defines.
                    raise
                errors.setdefault(fragment.function, error)
        if errors:
            raise together(list(errors.values()))
        if parser is not None:
            parser.finish()
