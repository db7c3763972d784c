"""`.debug_frame` as plain data, for a target whose assemblers have no `.cfi_` directives.

Every distance is a difference of labels in four bytes, which a linker that shortens code can correct.
"""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.emit.debug.frames import Step
from pyllc.mc import fragments as F
from pyllc.mc.assemble.frames import LONG_ADVANCES, FrameConventions, Program
from pyllc.mc.expressions import Ref, Term, distance
from pyllc.mc.format import ObjectFormat

COMMON_ENTRY_ID: Final = 0xFFFFFFFF
VERSION: Final = 1


class FrameTable:
    def __init__(self, format: ObjectFormat, conventions: FrameConventions, word: int) -> None:
        self.section = format.debug_section("frame")
        self.common_label = format.label("debug_frame")
        self.conventions = conventions
        self.word = word

    def common_entry(self) -> list[F.Fragment]:
        """It opens the section."""
        conventions, fields = self.conventions, Buffer.empty()
        fields.number(4, COMMON_ENTRY_ID)
        fields.add(bytes([VERSION, 0]))  # The 0 ends an empty augmentation.
        fields.unsigned(conventions.code_unit)
        fields.signed(conventions.slot_unit)
        fields.byte(conventions.return_address)
        fields.add(self._encoded([("def_cfa", [conventions.stack_pointer, 0])]))
        return [self.section, F.Align(self.word), F.Label(self.common_label), *self._with_length(fields)]

    def entry(self, start: str, size: Term, steps: dict[str, list[Step]]) -> list[F.Fragment]:
        """For the code from a label on. `steps` are by the label where they take effect, in order."""
        fields, reached = Buffer.empty(), start
        fields.number(4, Ref(self.common_label))
        fields.number(self.word, Ref(start))
        fields.number(self.word, size)
        for label, own in steps.items():
            if label != reached:
                fields.byte(LONG_ADVANCES[4])
                fields.number(4, distance(reached, label))
                reached = label
            fields.add(self._encoded(own))
        return self._with_length(fields)

    def _encoded(self, steps: list[Step]) -> bytes:
        program = Program(self.conventions, 0)
        for name, numbers in steps:
            program.step(name, numbers)
        return bytes(program.data)

    def _with_length(self, fields: Buffer) -> list[F.Fragment]:
        fields.add(bytes(-(4 + fields.size) % self.word))  # No-ops.
        return [F.Value(4, fields.size), *fields.fragments()]
