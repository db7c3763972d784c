"""AArch64's Mach-O files."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyllc.mc.forms import FormTable
from pyllc.mc.macho.relocations import RelocationType, RelocationTypes
from pyllc.mc.macho.target import MachOMachine, MachOTarget
from pyllc.targets.aarch64.mc.frames import FRAME_CONVENTIONS

if TYPE_CHECKING:
    from pyllc.mc.parse.parser import Parser

CPU_TYPE_ARM64: Final = 0x0100000C
BRANCH26: Final = RelocationType(2, pc_relative=True)
PAGEOFF12: Final = RelocationType(4)
OPERANDS: Final = {
    ("call", ""): BRANCH26,
    ("jump", ""): BRANCH26,
    ("page", "pg_hi21"): RelocationType(3, pc_relative=True),  # PAGE21
    ("arithmetic", "lo12"): PAGEOFF12,
    **{(f"scaled.{size}", "lo12"): PAGEOFF12 for size in (1, 2, 4, 8, 16)},
    ("page", "got"): RelocationType(5, pc_relative=True, takes_addend=False),  # GOT_LOAD_PAGE21
    ("scaled.8", "got_lo12"): RelocationType(6, takes_addend=False),
    ("page", "tlv"): RelocationType(8, pc_relative=True, takes_addend=False),  # TLVP_LOAD_PAGE21
    ("scaled.8", "tlv_lo12"): RelocationType(9, takes_addend=False),
}
RELOCATIONS: Final = RelocationTypes(address=0, subtractor=1, addend=10, got=7, operands=OPERANDS)
MACHINE: Final = MachOMachine(CPU_TYPE_ARM64, RELOCATIONS, no_frame=0x02000000, see_dwarf=0x03000000)


class AArch64MachO(MachOTarget):
    def __init__(self, forms: FormTable) -> None:
        super().__init__(forms, MACHINE, FRAME_CONVENTIONS)

    def parser(self) -> Parser:
        from pyllc.targets.aarch64.mc.parser import AppleParser

        return AppleParser(self.assembler)
