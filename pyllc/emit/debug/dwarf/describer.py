"""What all entries that come from metadata have in common: a name, a place in the source, flags and constants."""

from __future__ import annotations

import re
from typing import Final

from pyllc.emit.debug.dwarf import codes as DW
from pyllc.emit.debug.dwarf.entry import Entry
from pyllc.emit.debug.files import SourceFiles
from pyllc.ir.metadata import Node
from pyllc.ir.syntax import float_bits
from pyllc.ir.types import FLOAT, SIMPLE
from pyllc.mir.debug.sizes import LONGEST_CHAIN, POINTERS
from pyllc.mir.types import ones

# The flags of metadata that are an attribute, and those that are one value of an attribute.
FLAGS: Final = {
    "DIFlagArtificial": DW.AT_artificial, "DIFlagExplicit": DW.AT_explicit, "DIFlagPrototyped": DW.AT_prototyped,
    "DIFlagFwdDecl": DW.AT_declaration, "DIFlagVector": DW.AT_GNU_vector, "DIFlagEnumClass": DW.AT_enum_class,
    "DIFlagLValueReference": DW.AT_reference, "DIFlagRValueReference": DW.AT_rvalue_reference,
    "DIFlagNoReturn": DW.AT_noreturn, "DIFlagExportSymbols": DW.AT_export_symbols, "DISPFlagDeleted": DW.AT_deleted,
    "DISPFlagMainSubprogram": DW.AT_main_subprogram,
}  # fmt: skip
CHOICES: Final = {
    "DIFlagPublic": (DW.AT_accessibility, 1), "DIFlagProtected": (DW.AT_accessibility, 2),
    "DIFlagPrivate": (DW.AT_accessibility, 3), "DIFlagVirtual": (DW.AT_virtuality, 1),
    "DISPFlagVirtual": (DW.AT_virtuality, 1), "DISPFlagPureVirtual": (DW.AT_virtuality, 2),
    "DIFlagTypePassByReference": (DW.AT_calling_convention, 4), "DIFlagTypePassByValue": (DW.AT_calling_convention, 5),
    "DIFlagBigEndian": (DW.AT_endianity, 1), "DIFlagLittleEndian": (DW.AT_endianity, 2),
}  # fmt: skip
SCALAR: Final = re.compile(r"(\w+) ([-+.\w]+)")


def tag_of(node: Node, default: str = "unspecified_type") -> int:
    name = node.written("tag").removeprefix("DW_TAG_") or default
    return DW.TAGS.get(name, DW.TAG_unspecified_type)


def code_of(node: Node, field: str, prefix: str, codes: dict[str, int]) -> int:
    """A field that is one of DWARF's names, or else a number. 0 for a name that is not known."""
    return codes.get(node.written(field).removeprefix(prefix), node.number(field))


def has_flag(node: Node, flag: str) -> bool:
    return flag in node.written("spFlags" if flag.startswith("DISP") else "flags").split(" | ")


def _is_signed(ty: Node) -> bool:
    for _ in range(LONGEST_CHAIN):
        if not ty.node("baseType").present or ty.written("tag") in POINTERS:
            break
        ty = ty.node("baseType")
    return ty.written("encoding").startswith("DW_ATE_signed") or ty.written("tag") == "DW_TAG_enumeration_type"


class Describer:
    def __init__(self, files: SourceFiles) -> None:
        self.files = files

    def named(self, tag: int, node: Node) -> Entry:
        """A new entry, with those of the common attributes that its node has."""
        entry = Entry.new(tag, node.reference)
        entry.string(DW.AT_name, node.string("name"))
        self.add_place(entry, node)
        entry.positive(DW.AT_alignment, node.number("align") // 8)
        self.add_flags(entry, node.written("flags"))
        return entry

    def add_place(self, entry: Entry, node: Node) -> None:
        if node.number("line"):
            entry.number(DW.AT_decl_file, self.files.number(node))
            entry.positive(DW.AT_decl_line, node.number("line"))

    def add_flags(self, entry: Entry, flags: str) -> None:
        for flag in flags.split(" | "):
            if flag in FLAGS:
                entry.flag(FLAGS[flag])
            elif flag in CHOICES:
                entry.number(*CHOICES[flag])

    def add_constant(self, entry: Entry, name: int, text: str, ty: Node) -> None:
        """From a constant of the IR, such as `i32 -1`, if it is a number. `ty` is its type in the source."""
        match = SCALAR.fullmatch(text)
        if match is None:
            return
        kind, word = match[1], match[2]
        if word in ("true", "false", "null"):
            entry.constant(name, int(word == "true"), 8)
        elif kind[1:].isdigit() and word.removeprefix("-").isdigit():
            bits = int(kind[1:])
            entry.constant(name, int(word) if _is_signed(ty) else int(word) & ones(bits), bits)
        elif kind in SIMPLE and SIMPLE[kind].kind == FLOAT and not word.isalpha():
            entry.raw_bytes(name, float_bits(word, SIMPLE[kind]), SIMPLE[kind].bits)
