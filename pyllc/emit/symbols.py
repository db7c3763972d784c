"""Names, linkage and sections in ELF assembly. Whatever a name holds, it stays a name."""

from __future__ import annotations

import re
from typing import Final

from pyllc.errors import CompileError
from pyllc.ir import module as ir
from pyllc.ir import syntax
from pyllc.mir.code import Symbol

PLAIN_NAME: Final = re.compile(r"[A-Za-z_][\w.$]*|\.[\w.$]+", re.ASCII)
WEAK: Final = ("weak", "weak_odr", "linkonce", "linkonce_odr", "extern_weak")
# By the start of a section's name: its flags and type.
SECTION_KINDS: Final = {
    ".text": ("ax", "progbits"), ".rodata": ("a", "progbits"), ".data": ("aw", "progbits"), ".bss": ("aw", "nobits"),
    ".tdata": ("awT", "progbits"), ".tbss": ("awT", "nobits"), ".init_array": ("aw", "init_array"),
    ".fini_array": ("aw", "fini_array"), ".preinit_array": ("aw", "preinit_array"), ".note": ("a", "note"),
    ".literal": ("ax", "progbits"),
}  # fmt: skip
# The attributes by which `#pragma clang section` replaces a usual section.
PRAGMAS: Final = {
    ".data": '"data-section"', ".bss": '"bss-section"', ".rodata": '"rodata-section"',
    ".data.rel.ro": '"relro-section"',
}  # fmt: skip
FIRST_OWN_SECTION: Final = 1 << 16  # Targets have the lower numbers for `unique`.
ESCAPES: Final = {byte: f"\\{byte:03o}" for byte in range(256) if not 32 <= byte < 127} | {34: '\\"', 92: "\\\\"}


def string_literal(data: bytes) -> str:
    return '"' + data.decode("latin-1").translate(ESCAPES) + '"'


def quoted(name: str) -> str:
    if PLAIN_NAME.fullmatch(name):
        return name
    if re.search(r"[\0\n\r]", name):
        raise CompileError(f"assembly cannot express the name {name!r}")
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def name_of(item: ir.Global) -> str:
    """A leading byte 1 asks for no prefix, which ELF has none of."""
    if item.private:
        return f".L{item.name}" if PLAIN_NAME.fullmatch(f".L{item.name}") else f".L__unnamed.{item.number}"
    return f"__unnamed_{item.name}" if item.name.isdigit() else quoted(item.name.removeprefix("\x01"))


def block_address(function: ir.Global, block: str) -> str:
    return f".Laddress{function.number}_{block.encode(errors='surrogateescape').hex()}"


def reference(symbol: Symbol) -> str:
    target = symbol.target
    name = (
        quoted(symbol.name)
        if target is None
        else block_address(target, symbol.block)
        if symbol.block
        else name_of(target)
    )
    return f"{name}{symbol.offset:+}" if symbol.offset else name


def binding(item: ir.Global) -> list[str]:
    """The directives for its linkage and visibility."""
    words = item.attributes.words
    kinds = (
        ["weak"] if any([word in words for word in WEAK]) else ["globl"] if item.defined and not item.internal else []
    )
    return [
        f"\t.{kind}\t{name_of(item)}" for kind in kinds + [word for word in ("hidden", "protected") if word in words]
    ]


def section(module: ir.Module, item: ir.Global | None, usual: str, separate: bool, entry_size: int = 0) -> str:
    """The directive for an item whose section is `usual` unless it names one. `entry_size` makes it mergeable."""
    attributes = ir.NO_ATTRIBUTES if item is None else item.attributes
    name, group = attributes.get("section"), attributes.get("comdat")
    stand_in = "" if name else attributes.get(PRAGMAS.get(usual.partition(".str")[0], ""))
    name = name or stand_in
    linked = "".join(module.node(attributes.get("!associated"))).removeprefix("ptr ").removeprefix("null")
    special = "R" * attributes.has("retained") + "o" * bool(linked)
    separate = separate or bool(special)
    if name or group or separate:
        entry_size = 0
    if not name:
        own = "" if item is None else name_of(item).strip('"') if item.private else item.name.removeprefix("\x01")
        name = f"{usual}.{own}" if item is not None and (group or separate) else usual
    flags, kind = _kind(usual) or ("a", "progbits")
    flags, kind = _kind(name) or (flags, kind if stand_in else "progbits")
    if name in (".text", ".data", ".bss") and not group and not special:
        return f"\t{name}"
    tail = f",{name_of(module.globals[syntax.name_of(linked)])}" if linked else ""
    if entry_size:
        flags, tail = flags + ("MS" if ".str" in name else "M"), f",{entry_size}"
    if group and module.comdats.get(group) != "nodeduplicate":
        flags, tail = flags + "G", f"{tail},{quoted(group)},comdat"
    if special and item is not None:
        tail += f",unique,{FIRST_OWN_SECTION + item.number}"
    return f'\t.section\t{quoted(name)},"{flags}{special}",@{kind}{tail}'


def _kind(name: str) -> tuple[str, str] | None:
    return SECTION_KINDS.get("." + name[1:].partition(".")[0]) if name.startswith(".") else None
