"""What a module's named metadata says to the linker, and to whoever reads the object file."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mc.elf.section import ElfSection
from pyllc.mc.fragments import Bytes, Fragment, Ident

# The section of each list of strings. LLVM's own section types are numbers here, as GNU as has no names for them.
STRING_SECTIONS: Final = {
    "!llvm.dependent-libraries": ElfSection(".deplibs", "MS", "0x6fff4c04", 1),
    "!llvm.linker.options": ElfSection(".linker-options", "e", "0x6fff4c01"),
    "!llvm.commandline": ElfSection(".GCC.command.line", "MS", "progbits", 1),
}


def _strings(module: ir.Module, name: str) -> list[bytes]:
    return [text.encode(errors="surrogateescape") for node in module.metadata[name].nodes() for text in node.strings()]


def metadata_notes(module: ir.Module) -> list[Fragment]:
    notes: list[Fragment] = [Ident(text) for text in _strings(module, "!llvm.ident")]
    for name, section in STRING_SECTIONS.items():
        strings = _strings(module, name)
        if strings:
            notes.append(section)
            notes += [Bytes(text + b"\0") for text in strings]
    return notes
