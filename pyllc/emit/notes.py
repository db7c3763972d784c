"""What a module's named metadata says to the linker, and to whoever reads the object file."""

from __future__ import annotations

from typing import Final

from pyllc.emit.symbols import text_literal
from pyllc.ir import module as ir

# The section of each list of strings. LLVM's own section types are numbers here, as GNU as has no names for them.
STRING_SECTIONS: Final = {
    "!llvm.dependent-libraries": '.deplibs,"MS",@0x6fff4c04,1',
    "!llvm.linker.options": '".linker-options","e",@0x6fff4c01',
    "!llvm.commandline": '.GCC.command.line,"MS",@progbits,1',
}


def _literals(module: ir.Module, name: str) -> list[str]:
    texts = [text for node in module.metadata[name].nodes() for text in node.strings()]
    return [text_literal(text) for text in texts]


def metadata_lines(module: ir.Module) -> list[str]:
    lines = [f"\t.ident\t{literal}" for literal in _literals(module, "!llvm.ident")]
    for name, section in STRING_SECTIONS.items():
        literals = _literals(module, name)
        if literals:
            lines += [f"\t.section\t{section}", *[f"\t.asciz\t{literal}" for literal in literals]]
    return lines
