"""What a module's metadata says to Apple's linker, and to the run-time library of Objective-C."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mc import fragments as F
from pyllc.mc.macho.fragments import LinkerOption
from pyllc.mc.macho.section import MachOSection, parse_section
from pyllc.support.errors import CompileError

COMMAND_LINE: Final = MachOSection("__TEXT", "__command_line")
# The module flags that make up the flags of an image of Objective-C, and the bit at which each starts.
IMAGE_FLAGS: Final = {
    "Objective-C Garbage Collection": 0, "Objective-C GC Only": 0, "Objective-C Is Simulated": 0,
    "Objective-C Class Properties": 0, "Objective-C Image Swift Version": 0, "Swift ABI Version": 8,
    "Swift Minor Version": 16, "Swift Major Version": 24,
}  # fmt: skip


def _string_lists(module: ir.Module, name: str) -> list[list[bytes]]:
    lists = [node.strings() for node in module.metadata[name].nodes()]
    return [[text.encode(errors="surrogateescape") for text in strings] for strings in lists if strings]


def _image_info(module: ir.Module) -> list[F.Fragment]:
    specifier = module.text_flag("Objective-C Image Info Section")
    if not specifier:
        return []
    try:
        section = parse_section(specifier)
    except ValueError as reason:
        raise CompileError(f"the section '{specifier}' of Objective-C's image: {reason}") from None
    flags = 0
    for name, shift in IMAGE_FLAGS.items():
        flags |= module.flag(name) << shift
    return [section, F.Value(4, module.flag("Objective-C Image Info Version")), F.Value(4, flags)]


def metadata_notes(module: ir.Module) -> list[F.Fragment]:
    notes: list[F.Fragment] = [LinkerOption(words) for words in _string_lists(module, "!llvm.linker.options")]
    for words in _string_lists(module, "!llvm.commandline"):
        notes += [COMMAND_LINE, F.Bytes(words[0] + b"\0")]
    return notes + _image_info(module)
