"""AArch64's ELF files."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyllc.mc.assemble.contents import Location
from pyllc.mc.elf.symbols import SUFFIX_MARK
from pyllc.mc.elf.target import ElfTarget
from pyllc.mc.elf.writer import ElfMachine
from pyllc.mc.forms import FormTable
from pyllc.targets.aarch64.mc.frames import FRAME_CONVENTIONS

if TYPE_CHECKING:
    from pyllc.mc.parse.parser import Parser

EM_AARCH64: Final = 183
RELOCATIONS: Final = {
    ("data8", ""): 257,  # R_AARCH64_ABS64
    ("data4", ""): 258,
    ("data2", ""): 259,
    ("relative8", ""): 260,  # PREL64
    ("relative4", ""): 261,
    ("relative2", ""): 262,
    ("quarter0", "abs_g0_nc"): 264,  # MOVW_UABS_G0_NC
    ("quarter1", "abs_g1_nc"): 266,
    ("quarter2", "abs_g2_nc"): 268,
    ("quarter3", "abs_g3"): 269,
    ("literal", ""): 273,  # LD_PREL_LO19
    ("nearby", ""): 274,  # ADR_PREL_LO21
    ("page", ""): 275,  # ADR_PREL_PG_HI21
    ("page", "pg_hi21"): 275,
    ("arithmetic", "lo12"): 277,  # ADD_ABS_LO12_NC
    ("scaled.1", "lo12"): 278,  # LDST8_ABS_LO12_NC
    ("scaled.2", "lo12"): 284,
    ("scaled.4", "lo12"): 285,
    ("scaled.8", "lo12"): 286,
    ("scaled.16", "lo12"): 299,
    ("branch14", ""): 279,  # TSTBR14
    ("branch19", ""): 280,  # CONDBR19
    ("jump", ""): 282,  # JUMP26
    ("call", ""): 283,  # CALL26
    ("page", "got"): 311,  # ADR_GOT_PAGE
    ("scaled.8", "got_lo12"): 312,
    ("page", "gottprel"): 541,  # TLSIE_ADR_GOTTPREL_PAGE21
    ("scaled.8", "gottprel_lo12"): 542,
    ("high12", "tprel_hi12"): 549,  # TLSLE_ADD_TPREL_HI12
    ("arithmetic", "tprel_lo12"): 550,
    ("arithmetic", "tprel_lo12_nc"): 551,
    ("page", "tlsdesc"): 562,  # TLSDESC_ADR_PAGE21
    ("scaled.8", "tlsdesc_lo12"): 563,
    ("arithmetic", "tlsdesc_lo12"): 564,
    ("descriptor", ""): 569,  # TLSDESC_CALL
}


class AArch64Elf(ElfTarget):
    def __init__(self, forms: FormTable) -> None:
        machine = ElfMachine(EM_AARCH64, 8, 0, RELOCATIONS)
        machine.address_modifiers = ["", "pg_hi21", "lo12", *[word for _, word in RELOCATIONS if "abs" in word]]
        machine.thread_local_modifiers = [word for _, word in RELOCATIONS if "tprel" in word or "tls" in word]
        super().__init__(forms, machine)
        self.frame_conventions = FRAME_CONVENTIONS

    def parser(self) -> Parser:
        from pyllc.targets.aarch64.mc.parser import ElfParser

        return ElfParser(self.assembler)

    def annotate(self) -> None:
        """The symbols `$x` and `$d` tell code from data, for disassemblers and for a linker that mends errata."""
        symbols = self.assembler.evaluator
        for contents in self.assembler.sections.values():
            ranges = contents.ranges()
            if not contents.section.executable and not any([is_code for _, _, is_code in ranges]):
                continue
            for start, _, is_code in ranges:
                name = f"{'$x' if is_code else '$d'}{SUFFIX_MARK}{len(symbols.symbols)}"
                symbols.symbol(name).location = Location(contents.chunks[0], start)
