"""What the assembler builds: the contents of sections, symbols, and the places that wait for a value."""

from __future__ import annotations

from pyllc.mc.expressions import Term
from pyllc.mc.fragments import Fragment, Section, Trait
from pyllc.support.errors import AssemblyError, CompileError


class Source:
    """A statement of the user's assembly. `function` is the one that it is inline in, if any."""

    def __init__(self, function: str, line: int, text: str) -> None:
        self.function = function
        self.line = line
        self.text = text


def failure(source: Source | None, reason: str) -> CompileError:
    """The error for something of the user's, or with no `source`, of the compiler's own making."""
    if source is None:
        return CompileError(f"cannot write the object file: {reason}")
    owner = f"in function '{source.function}': line {source.line} of inline" if source.function else None
    where = owner or f"line {source.line} of the module's"
    error = AssemblyError(f"{where} assembly, '{' '.join(source.text.split())}': {reason}")
    error.function = source.function
    return error


class Chunk:
    """Bytes whose number is known, and then perhaps a `tail`, whose size only layout can tell."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.data = bytearray()
        self.tail: Fragment | None = None
        self.tail_size = 0
        self.source: Source | None = None  # Of the tail.
        self.address = 0  # From the start of its section.
        # Where the linker cuts sections at symbols: the latest of them, and the one that starts this piece.
        self.symbol: Symbol | None = None
        self.piece: Symbol | None = None


class Location:
    def __init__(self, chunk: Chunk, offset: int) -> None:
        self.chunk = chunk
        self.offset = offset

    @property
    def address(self) -> int:
        """From the start of its section, as of the last layout."""
        return self.chunk.address + self.offset

    @property
    def contents(self) -> Contents:
        return self.chunk.contents

    def stays_beside(self, other: Location) -> bool:
        """Whether the distance between the two is settled before linking."""
        return self.chunk.contents is other.chunk.contents and self.chunk.piece is other.chunk.piece


class Symbol:
    """It is defined by a label, which gives it a `location`; or by a `term`; or it is common, or another file's."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.location: Location | None = None
        self.term: Term | None = None
        self.here: Location | None = None  # What `.` means in `term`.
        self.common_align = 0
        self.size = 0
        self.traits: list[Trait] = []
        self.source: Source | None = None  # Its latest mention in the user's assembly.
        self.relocated = False  # Whether a relocation names it.

    @property
    def defined(self) -> bool:
        return self.location is not None or self.term is not None or self.common_align != 0

    @property
    def exported(self) -> bool:
        """Whether the linker sees it from other files."""
        return Trait.GLOBAL in self.traits or Trait.WEAK in self.traits or self.common_align != 0 or not self.defined


class Fixup:
    """An instruction or a number that has room at a location, but no bytes yet."""

    def __init__(self, location: Location, fragment: Fragment, source: Source | None) -> None:
        self.location = location
        self.fragment = fragment
        self.source = source


class Relocation:
    """What the linker must fill in. `kind` is that of an operand; or for data, `data4`, `relative8` or the like."""

    def __init__(self, fixup: Fixup, kind: str, modifier: str, symbol: Symbol, addend: int) -> None:
        self.address = fixup.location.address
        self.source = fixup.source
        self.kind = kind
        self.modifier = modifier
        self.symbol = symbol
        self.addend = addend
        self.size = 0  # Of data; 0 for an operand.
        self.minus: Symbol | None = None  # What is subtracted, where the linker can do that.


class Contents:
    """All that is in one section."""

    def __init__(self, section: Section) -> None:
        self.section = section
        self.chunks = [Chunk(self)]
        self.align = 1
        self.fixups: list[Fixup] = []
        self.runs: list[tuple[Location, bool]] = []  # Where each run of code or of data starts, and whether it is code.
        self.size = 0  # As of the last layout.
        self.image = bytearray()  # These two are there once the assembler has finished.
        self.relocations: list[Relocation] = []

    def end(self) -> Location:
        chunk = self.chunks[-1]
        return Location(chunk, len(chunk.data))

    def start_chunk(self) -> Chunk:
        last, chunk = self.chunks[-1], Chunk(self)
        chunk.symbol, chunk.piece = last.symbol, last.piece
        self.chunks.append(chunk)
        return chunk

    def note_run(self, is_code: bool) -> None:
        if not self.runs or self.runs[-1][1] != is_code:
            self.runs.append((self.end(), is_code))

    def ranges(self) -> list[tuple[int, int, bool]]:
        """After layout: the start and the end of each run that is not empty, and whether it is code."""
        edges = [location.address for location, _ in self.runs] + [self.size]
        found = [(edges[n], edges[n + 1], is_code) for n, (_, is_code) in enumerate(self.runs)]
        return [run for run in found if run[0] < run[1]]
