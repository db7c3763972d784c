"""ELF's answers to `emit`."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mc import fragments as F
from pyllc.mc.elf.names import TEMPORARY, local_alias, name_of, settle_names
from pyllc.mc.elf.notes import metadata_notes
from pyllc.mc.elf.placement import companion, section, settle_sections
from pyllc.mc.elf.section import TEXT, ElfSection
from pyllc.mc.expressions import Term
from pyllc.mc.format import USUAL_PRIORITY, Attachment, ObjectFormat, variable_align
from pyllc.mc.fragments import Fragment, Section
from pyllc.mc.usual import usual_section
from pyllc.support.errors import unsupported
from pyllc.support.options import Options

VISIBILITIES: Final = {"hidden": F.Trait.HIDDEN, "protected": F.Trait.PROTECTED}
PATCHES: Final = "__patchable_function_entries"
ATTACHED: Final = {
    Attachment.CONSTANTS: ".rodata",
    Attachment.POINTERS: ".data.rel.ro",
    Attachment.EXCEPTIONS: ".gcc_except_table",
}


class ElfFormat(ObjectFormat):
    def __init__(self, module: ir.Module, options: Options) -> None:
        super().__init__(module)
        self.options = options
        if module.text_flag("Objective-C Image Info Section"):
            raise unsupported("Apple's Objective-C in an ELF file")
        settle_names(module, options.pic)
        settle_sections(module, options.pic)

    def name(self, item: ir.Global) -> str:
        return name_of(item)

    def external_name(self, name: str) -> str:
        return name.removeprefix("\x01")

    def local_alias(self, item: ir.Global) -> str:
        return local_alias(item) if item.aliased else ""

    def label(self, stem: str) -> str:
        return TEMPORARY + stem

    def binding(self, item: ir.Global) -> list[Fragment]:
        linkage: list[Fragment] = []
        if item.weak:
            linkage = [F.Declare(self.name(item), F.Trait.WEAK)]
        elif item.defined and not item.internal:
            linkage = [F.Declare(self.name(item), F.Trait.GLOBAL)]
        return linkage + self._visibility(item)

    def _visibility(self, item: ir.Global) -> list[Fragment]:
        return [F.Declare(self.name(item), trait) for word, trait in VISIBILITIES.items() if item.attributes.has(word)]

    def typed(self, name: str, trait: F.Trait) -> list[Fragment]:
        return [F.Declare(name, trait)]

    def sized(self, name: str, size: Term) -> list[Fragment]:
        return [F.Size(name, size)]

    def variable(self, item: ir.Global, section: Section, contents: list[Fragment]) -> list[Fragment]:
        name, size = self.name(item), self.module.layout.size(item.type)
        align = variable_align(self.module, item)
        out = self.typed(name, F.Trait.OBJECT)
        if item.attributes.has("common"):
            return [*out, *self._visibility(item), F.Common(name, max(size, 1), align)]
        out += [section, *self.binding(item)]
        if align > 1:
            out.append(F.Align(align))
        return [*out, *self.labels(item), *contents, F.Size(name, size), F.Comment("")]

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

    def patch_section(self, function: ir.Global) -> Section | None:
        name = function.attributes.get('"patchable-function-entry-section"') or PATCHES
        return self._linked_section(function, name, "aw")

    def stack_size_section(self, function: ir.Global) -> Section | None:
        return self._linked_section(function, ".stack_sizes", "")

    def _linked_section(self, function: ir.Global, name: str, flags: str) -> Section:
        """One that the linker keeps or drops with the function."""
        group = function.attributes.get("comdat")
        return ElfSection(name, flags + ("oG" if group else "o"), linked=self.name(function), group=group)

    def debug_section(self, name: str) -> Section:
        return ElfSection(".debug_str", "MS", "progbits", 1) if name == "str" else ElfSection(f".debug_{name}", "")

    def personality_pointer(self, personality: ir.Global) -> str:
        return f"DW.ref.{personality.name}"

    def shared_section(self, name: str) -> Section:
        return ElfSection(f".data.{name}", "awG", group=name)

    def heading(self) -> list[Fragment]:
        source = self.module.source_name.encode(errors="surrogateescape").rpartition(b"/")[2]
        return [] if source in (b"", b"<string>") else [F.SourceFile(0, source)]

    def notes(self) -> list[Fragment]:
        return metadata_notes(self.module)

    def ending(self) -> list[Fragment]:
        """Without this section, a linker makes the stack executable."""
        return [ElfSection(".note.GNU-stack", "")]
