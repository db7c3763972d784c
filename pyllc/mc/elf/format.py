"""ELF's answers to `emit`."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mc.elf.names import TEMPORARY, local_alias, name_of, settle_names
from pyllc.mc.elf.notes import metadata_notes
from pyllc.mc.elf.placement import companion, section, settle_sections, usual_section
from pyllc.mc.elf.section import TEXT, ElfSection
from pyllc.mc.format import USUAL_PRIORITY, Attachment, ObjectFormat
from pyllc.mc.fragments import Fragment, Section
from pyllc.support.options import Options

ATTACHED: Final = {
    Attachment.CONSTANTS: ".rodata",
    Attachment.POINTERS: ".data.rel.ro",
    Attachment.EXCEPTIONS: ".gcc_except_table",
}


class ElfFormat(ObjectFormat):
    def __init__(self, module: ir.Module, options: Options) -> None:
        self.module = module
        self.options = options
        settle_names(module, options.pic)
        settle_sections(module, options.pic)

    def name(self, item: ir.Global) -> str:
        return name_of(item)

    def local_alias(self, item: ir.Global) -> str:
        return local_alias(item) if item.aliased else ""

    def label(self, stem: str) -> str:
        return TEMPORARY + stem

    def default_section(self) -> Section:
        return TEXT

    def section(self, item: ir.Global) -> Section:
        separate = self.options.function_sections if item.kind == "function" else self.options.data_sections
        return section(self.module, item, usual_section(self.module, item, self.options.pic), separate)

    def attached_section(self, function: ir.Global, attachment: Attachment) -> Section:
        return section(self.module, companion(function), ATTACHED[attachment], self.options.function_sections)

    def structor_section(self, at_exit: bool, priority: int, comdat: str) -> Section:
        """`.ctors` is run from its end, so its sections are sorted the other way round."""
        if self.options.use_ctors:
            usual, suffix = ".dtors" if at_exit else ".ctors", f".{USUAL_PRIORITY - priority:05}"
        else:
            usual, suffix = ".fini_array" if at_exit else ".init_array", f".{priority}"
        name = usual if priority == USUAL_PRIORITY else usual + suffix
        holder = ir.Global(name, "global", ir.Attributes({"section": name, "comdat": comdat}))
        return section(self.module, holder, name, False)

    def runs_structors_backwards(self) -> bool:
        return self.options.use_ctors

    def debug_section(self, name: str) -> Section:
        return ElfSection(".debug_str", "MS", "progbits", 1) if name == "str" else ElfSection(f".debug_{name}", "")

    def personality_pointer(self, personality: ir.Global) -> str:
        return f"DW.ref.{personality.name}"

    def shared_section(self, name: str) -> Section:
        return ElfSection(f".data.{name}", "awG", group=name)

    def notes(self) -> list[Fragment]:
        return metadata_notes(self.module)

    def ending(self) -> list[Fragment]:
        """Without this section, a linker makes the stack executable."""
        return [ElfSection(".note.GNU-stack", "")]
