"""Mach-O's answers to `emit`.

Apple's linker cuts each section at its symbols, and moves or drops each piece by itself. A name that starts with `L` is
no symbol, so it stays in the piece that it is in. One that starts with `l` is a symbol that the linker then forgets.
"""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir.metadata import Node
from pyllc.mc import fragments as F
from pyllc.mc.dialect import UNPRINTABLE
from pyllc.mc.expressions import Ref, Term
from pyllc.mc.format import Attachment, ObjectFormat, variable_align
from pyllc.mc.macho import section as S
from pyllc.mc.macho.fragments import Tentative, ZeroFill
from pyllc.mc.macho.notes import metadata_notes
from pyllc.mc.macho.placement import section_of
from pyllc.mc.macho.versions import build_version
from pyllc.support.errors import CompileError
from pyllc.support.triple import Triple

TEMPORARY: Final = "L"
VERBATIM: Final = "\x01"  # A name in the IR that starts so gets no prefix.
OWN_LABEL: Final = re.compile(r"[Ll](BB\d|CPI\d|JTI\d|func_|exception\d|address\d|tmp\d|debug_|info_string\d|stub\d)")
THREAD_BOOTSTRAP: Final = "__tlv_bootstrap"
ATTACHED: Final = {
    Attachment.CONSTANTS: S.CONSTANTS,
    Attachment.POINTERS: S.POINTERS,
    Attachment.EXCEPTIONS: S.MachOSection("__TEXT", "__gcc_except_tab"),
}


class MachOFormat(ObjectFormat):
    def __init__(self, module: ir.Module, triple: Triple) -> None:
        super().__init__(module)
        self.triple = triple
        self.links_debug_sections = False
        self.names_got_in_data = True
        for item in module.globals.values():
            self._settle(item)

    def _settle(self, item: ir.Global) -> None:
        """No other library can preempt a definition that is not weak."""
        name = self.name(item)
        if OWN_LABEL.match(name) or UNPRINTABLE.search(name):
            if not item.internal:
                raise CompileError(f"the symbol {name!r} has a line break, or the name of one of the compiler's labels")
            item.renamed = True
        if item.defined and not item.weak and not item.attributes.has("common"):
            item.attributes.words["dso_local"] = ""

    # Names.

    def name(self, item: ir.Global) -> str:
        if item.renamed or item.numbered:
            own = f"___unnamed_{item.number}"
        elif item.name.startswith(VERBATIM):
            return self.external_name(item.name)
        else:
            own = self.external_name(item.name)
        return f"l{own}" if item.private else own

    def external_name(self, name: str) -> str:
        return name[1:] if name.startswith(VERBATIM) else f"_{name}"

    def label(self, stem: str) -> str:
        return TEMPORARY + stem

    def piece_label(self, stem: str) -> str:
        return f"l{stem}"

    # What is said of symbols.

    def binding(self, item: ir.Global) -> list[F.Fragment]:
        words = item.attributes.words
        traits = [F.Trait.KEPT] if "retained" in words and item.defined else []
        if "extern_weak" in words:
            traits.append(F.Trait.WEAK_REFERENCE)
        elif item.defined and not item.internal:
            traits += [F.Trait.PRIVATE_EXTERN] if "hidden" in words else []
            traits.append(F.Trait.GLOBAL)
            traits += [_weakness(item)] if item.weak else []
        return [F.Declare(self.name(item), trait) for trait in traits]

    def typed(self, name: str, trait: F.Trait) -> list[F.Fragment]:
        return []

    def sized(self, name: str, size: Term) -> list[F.Fragment]:
        return []

    def in_same_piece(self, name: str) -> list[F.Fragment]:
        return [F.Declare(name, F.Trait.ALT_ENTRY)]

    def variable(self, item: ir.Global, section: F.Section, contents: list[F.Fragment]) -> list[F.Fragment]:
        """Each has a byte at least, or two symbols would name one piece."""
        assert isinstance(section, S.MachOSection)
        name, size = self.name(item), self.module.layout.size(item.type)
        align = variable_align(self.module, item)
        if item.attributes.has("common"):
            return [*self.binding(item), Tentative(name, max(size, 1), align)]
        is_thread_local = item.attributes.has("thread_local")
        label = f"{name}$tlv$init" if is_thread_local else name
        out: list[F.Fragment] = [ZeroFill(section, label, max(size, 1), align)]
        if not section.zero_filled:
            out = [section, F.Align(align), F.Label(label), *(contents if size else [F.Zeros(1)])]
        if is_thread_local:
            return [*out, *self._thread_record(item, label), F.Comment("")]
        return [*self.binding(item), *out, F.Comment("")]

    def _thread_record(self, item: ir.Global, first_value: str) -> list[F.Fragment]:
        """A thread-local variable's symbol names a function that finds it, a key for that, and its first value."""
        word = self.module.layout.pointer_bits() // 8
        fields = [F.Value(word, Ref(THREAD_BOOTSTRAP)), F.Value(word, 0), F.Value(word, Ref(first_value))]
        return [S.THREAD_RECORDS, *self.binding(item), F.Align(word), F.Label(self.name(item)), *fields]

    # Sections.

    def default_section(self) -> F.Section:
        return S.TEXT

    def section(self, item: ir.Global) -> F.Section:
        return section_of(self.module, item)

    def attached_section(self, function: ir.Global, attachment: Attachment) -> F.Section:
        return ATTACHED[attachment]

    def structor_section(self, at_exit: bool, priority: int, comdat: str) -> F.Section:
        """Priorities order only those of one file."""
        return S.DESTRUCTORS if at_exit else S.CONSTRUCTORS

    def debug_section(self, name: str) -> F.Section:
        return S.MachOSection("__DWARF", f"__debug_{name}", "regular", "debug")

    # The whole file.

    def heading(self) -> list[F.Fragment]:
        sdk = self.module.flags().get("SDK Version")
        version = build_version(self.triple, sdk.numbers()[:3] if isinstance(sdk, Node) else [])
        return [] if version is None else [version]

    def notes(self) -> list[F.Fragment]:
        return metadata_notes(self.module)

    def ending(self) -> list[F.Fragment]:
        return [F.Text("\t.subsections_via_symbols")]


def _weakness(item: ir.Global) -> F.Trait:
    """The linker may hide a definition that every user has a copy of, if its address does not matter."""
    words = item.attributes.words
    is_shareable = "local_unnamed_addr" in words and item.kind != "global"
    if "linkonce_odr" in words and ("unnamed_addr" in words or is_shareable) and "hidden" not in words:
        return F.Trait.WEAK_HIDEABLE
    return F.Trait.WEAK_DEFINITION
