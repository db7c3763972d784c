"""From fragments to a Mach-O object file. A target's subclass says what is its own."""

from __future__ import annotations

from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.assemble.frames import PC_RELATIVE, Frame, FrameConventions, FrameTable
from pyllc.mc.expressions import Ref
from pyllc.mc.forms import FormTable
from pyllc.mc.macho.relocations import RelocationTypes
from pyllc.mc.macho.section import TEXT, MachOSection
from pyllc.mc.macho.symbols import is_temporary
from pyllc.mc.macho.writer import MachOWriter
from pyllc.mc.objects import ObjectTarget

WORD: Final = 8
FRAMES: Final = MachOSection("__TEXT", "__eh_frame", "coalesced", "no_toc+strip_static_syms+live_support")
COMPACT_UNWIND: Final = MachOSection("__LD", "__compact_unwind", "regular", "debug")
LINES: Final = MachOSection("__DWARF", "__debug_line", "regular", "debug")


class MachOMachine:
    """The encodings of compact unwinding say that a function has no frame, or that `__eh_frame` describes it."""

    def __init__(self, cpu_type: int, relocations: RelocationTypes, no_frame: int, see_dwarf: int) -> None:
        self.cpu_type = cpu_type
        self.relocations = relocations
        self.no_frame = no_frame
        self.see_dwarf = see_dwarf


def _has_nothing_to_say(frame: Frame) -> bool:
    return not frame.steps and not frame.pointers and not frame.letters


class MachOTarget(ObjectTarget):
    def __init__(self, forms: FormTable, machine: MachOMachine, frame_conventions: FrameConventions) -> None:
        super().__init__(Assembler(forms, TEXT), WORD, LINES)
        self.assembler.cut_at_symbols(is_temporary)
        self.machine = machine
        self.frame_conventions = frame_conventions

    def add_frames(self) -> None:
        """Each function has an entry for compact unwinding, and one that has a frame has DWARF's as well."""
        assembler = self.assembler
        table = FrameTable(self.frame_conventions, WORD, assembler.label_at)
        table.code_pointer, table.names_got = PC_RELATIVE, True
        entries: list[F.Fragment] = [COMPACT_UNWIND, F.Align(WORD)]
        for frame in assembler.frames:
            encoding = self.machine.no_frame
            if not _has_nothing_to_say(frame):
                encoding = self.machine.see_dwarf
                table.add(frame)
            entries.append(F.Value(WORD, Ref(assembler.label_at(frame.start))))
            entries += [F.Value(4, frame.end.address - frame.start.address), F.Value(4, encoding)]
            entries.append(F.Zeros(2 * WORD))  # The personality and its data are in DWARF's entry.
        assembler.add_all(entries + ([FRAMES, *table.out] if table.size else []))

    def write(self) -> bytes:
        self.assembler.finish()
        return MachOWriter(self.assembler, self.machine.cpu_type, self.machine.relocations).write()
