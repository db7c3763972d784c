"""Takes fragments in order, and gathers them into sections and symbols."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyllc.mc import fragments as F
from pyllc.mc.assemble.contents import Contents, Fixup, Location, Source, Symbol, failure
from pyllc.mc.assemble.fixups import Resolver
from pyllc.mc.assemble.frames import Frame
from pyllc.mc.assemble.layout import Layout
from pyllc.mc.assemble.leb import leb
from pyllc.mc.assemble.values import Evaluator, NoValue
from pyllc.mc.encoder import Encoder, is_known
from pyllc.mc.forms import FormTable
from pyllc.support.errors import CompileError

MOST_ZEROS_IN_CHUNK: Final = 4096  # A longer run is only counted until the image is made, which it may never be.
RIVAL_TRAITS: Final = (
    (F.Trait.GLOBAL, F.Trait.WEAK, F.Trait.LOCAL),
    (F.Trait.HIDDEN, F.Trait.PROTECTED, F.Trait.INTERNAL),
    F.TYPES,
)


class Assembler:
    def __init__(self, forms: FormTable, first: F.Section) -> None:
        self.forms = forms
        self.encoder = Encoder(forms)
        self.evaluator = Evaluator()
        self.resolver = Resolver(self.evaluator, self.encoder)
        self.current = Contents(first)
        self.previous = self.current
        self.sections = {first.key: self.current}
        self.source: Source | None = None  # The user's statement that fragments now come from.
        self.latest_source: Source | None = None  # What is blamed for a fault that has no place of its own.
        self.frames: list[Frame] = []
        self.files: dict[int, F.SourceFile] = {}
        self.root_file: F.RootFile | None = None
        self.lines: list[tuple[Location, F.SourceLine]] = []
        self.idents: list[bytes] = []
        self.directives: list[F.Directive] = []  # Those that are about the whole file.
        self._is_temporary: Callable[[str], bool] | None = None
        self._frame: Frame | None = None
        self._sizes: list[tuple[F.Size, Location, Source | None]] = []
        self._handlers: dict[type, Callable[[Any], None]] = {
            F.Value: self._value,
            F.Bytes: lambda fragment: self._append(fragment.data, False),
            F.Zeros: self._zeros,
            F.Leb: self._leb,
            F.Align: self._align,
            F.Relaxable: self._relaxable,
            F.Declare: self._declare,
            F.Size: lambda size: self._sizes.append((size, self.current.end(), self.source)),
            F.Assign: self._assign,
            F.Common: self._common,
            F.Cfi: self._cfi,
            F.SourceFile: self._source_file,
            F.RootFile: self._root_file,
            F.SourceLine: lambda line: self.lines.append((self.current.end(), line)),
            F.Ident: lambda ident: self.idents.append(ident.text),
        }

    def cut_at_symbols(self, is_temporary: Callable[[str], bool]) -> None:
        """For a linker that cuts sections into pieces, at each label that is not temporary, and subtracts addresses."""
        self._is_temporary = is_temporary
        self.resolver.can_subtract = True

    def error(self, reason: str) -> CompileError:
        """The user's assembly may be at fault even for what the compiler's own fragments run into."""
        return failure(self.source or self.latest_source, reason)

    def add(self, fragment: F.Fragment) -> None:
        if isinstance(fragment, F.Code):
            self._append(fragment.data, True)
        elif isinstance(fragment, F.Label):
            self._label(fragment.name)
        elif isinstance(fragment, F.Instruction):
            self._instruction(fragment)
        elif isinstance(fragment, F.Section):
            self._switch(fragment)
        elif isinstance(fragment, F.Padding):
            self.current.note_run(True)
            self._align(fragment)
        elif isinstance(fragment, F.Directive):
            self._directive(fragment)
        elif not isinstance(fragment, F.Comment) and not isinstance(fragment, F.Text):
            self._handlers[type(fragment)](fragment)

    def add_all(self, fragments: list[F.Fragment]) -> None:
        for fragment in fragments:
            self.add(fragment)

    def lay_out(self) -> None:
        """Gives every location its address. More may be added afterwards, and laid out in turn."""
        if self._frame is not None:
            raise self.error("a .cfi_startproc has no .cfi_endproc")
        Layout(list(self.sections.values()), self.resolver).settle()

    def finish(self) -> None:
        """Makes the images and the relocations, and settles the symbols."""
        self.lay_out()
        layout = Layout(list(self.sections.values()), self.resolver)
        for contents in self.sections.values():
            layout.fill(contents)
        for size, here, source in self._sizes:
            try:
                self.evaluator.symbol(size.name).size = self.evaluator.number(size.term, here)
            except NoValue as reason:
                raise failure(source or self.latest_source, f"the size of '{size.name}': {reason}") from None

    # Contents.

    def _switch(self, section: F.Section) -> None:
        contents = self.sections.get(section.key)
        if contents is None:
            contents = self.sections[section.key] = Contents(section)
        self.previous, self.current = self.current, contents

    def _append(self, data: bytes, is_code: bool) -> None:
        contents = self.current
        if contents.section.zero_filled and any(data):
            raise self.error("this section can hold only zeros")
        contents.note_run(is_code)
        contents.chunks[-1].data += data

    def _defer(self, fragment: F.Fragment, size: int, is_code: bool) -> None:
        if self.current.section.zero_filled:
            raise self.error("this section can hold only zeros")
        self.current.fixups.append(Fixup(self.current.end(), fragment, self.source))
        self._append(bytes(size), is_code)

    def _end_chunk(self, tail: F.Fragment, least_size: int) -> None:
        chunk = self.current.chunks[-1]
        chunk.tail, chunk.tail_size, chunk.source = tail, least_size, self.source
        self.current.start_chunk()

    def _instruction(self, instruction: F.Instruction) -> None:
        encoding = self.encoder.encoding(instruction.name)
        if is_known(instruction):
            self._append(encoding.encode(instruction.operands), True)
        else:
            self._defer(instruction, encoding.size, True)

    def _relaxable(self, relaxable: F.Relaxable) -> None:
        self.current.note_run(True)
        self._end_chunk(relaxable, self.encoder.encoding(relaxable.short.name).size)

    def _value(self, value: F.Value) -> None:
        term = value.term
        if isinstance(term, int):
            self._append((term % (1 << 8 * value.size)).to_bytes(value.size, "little"), False)
        else:
            self._defer(value, value.size, False)

    def _zeros(self, zeros: F.Zeros) -> None:
        if zeros.count <= MOST_ZEROS_IN_CHUNK:
            self._append(bytes(zeros.count), False)
        else:
            self.current.note_run(False)
            self._end_chunk(zeros, zeros.count)

    def _leb(self, number: F.Leb) -> None:
        term = number.term
        if isinstance(term, int):
            self._append(leb(term if number.signed else term % (1 << 64), number.signed), False)
        else:
            self.current.note_run(False)
            self._end_chunk(number, 1)

    def _align(self, padding: F.Align | F.Padding) -> None:
        here = self.current.end()
        self.current.align = max(self.current.align, padding.size)
        self._end_chunk(padding, 0)
        if self.lines and self.lines[-1][0].chunk is here.chunk and self.lines[-1][0].offset == here.offset:
            self.lines[-1] = (self.current.end(), self.lines[-1][1])  # The line is that of the code after the padding.

    # Symbols.

    def _define(self, name: str) -> Symbol:
        symbol = self.evaluator.symbol(name)
        if symbol.defined:
            raise self.error(f"'{name}' is already defined")
        symbol.source = self.source
        return symbol

    def _label(self, name: str) -> None:
        symbol = self._define(name)
        if self._is_temporary is not None and not self._is_temporary(name):
            chunk = self.current.start_chunk()
            chunk.symbol = symbol
            if F.Trait.ALT_ENTRY not in symbol.traits:
                chunk.piece = symbol
        symbol.location = self.current.end()

    def _directive(self, directive: F.Directive) -> None:
        parts = directive.parts()
        self.add_all(parts)
        if not parts:
            self.directives.append(directive)

    def _declare(self, declare: F.Declare) -> None:
        """A later trait takes the place of its rivals, except that a weak symbol stays weak."""
        symbol, trait = self.evaluator.symbol(declare.name), declare.trait
        if trait is F.Trait.GLOBAL and F.Trait.WEAK in symbol.traits:
            return
        for rivals in RIVAL_TRAITS:
            if trait in rivals:
                symbol.traits = [other for other in symbol.traits if other not in rivals]
        symbol.traits.append(trait)

    def _assign(self, assign: F.Assign) -> None:
        symbol = self.evaluator.symbol(assign.name)
        if not isinstance(symbol.term, int):  # A constant may be set again: the parser has put in its earlier value.
            self._define(assign.name)
        symbol.term, symbol.here = assign.term, self.current.end()

    def _common(self, common: F.Common) -> None:
        symbol = self._define(common.name)
        symbol.size, symbol.common_align = common.size, common.align

    # For debuggers and unwinders.

    def _cfi(self, cfi: F.Cfi) -> None:
        frame = self._frame
        if cfi.step == "startproc":
            if frame is not None:
                raise self.error("a .cfi_startproc has no .cfi_endproc")
            self._frame = Frame(self.current.end())
        elif frame is None or frame.start.contents is not self.current:
            raise self.error(f".cfi_{cfi.step} has no .cfi_startproc before it in its section")
        elif cfi.step == "endproc":
            frame.end, self._frame = self.current.end(), None
            self.frames.append(frame)
        else:
            frame.add(cfi, self.current.end(), self.source)

    def _source_file(self, file: F.SourceFile) -> None:
        if self.files.setdefault(file.number, file).path != file.path and file.number:
            raise self.error(f"the file number {file.number} is taken")

    def _root_file(self, file: F.RootFile) -> None:
        self.root_file = file

    def label_at(self, location: Location) -> str:
        """The name of a new symbol for a location. It stays out of the object file."""
        symbol = self.evaluator.symbol(f"\0{len(self.evaluator.symbols)}")
        symbol.location = location
        return symbol.name
