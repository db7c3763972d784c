"""Names and linkage in ELF assembly. Whatever a name holds, it stays a name."""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir import module as ir
from pyllc.mir.operands import Symbol
from pyllc.support.errors import CompileError

PLAIN_NAME: Final = re.compile(r"[A-Za-z_][\w.$]*|\.[\w.$]+", re.ASCII)
WEAK: Final = ("weak", "weak_odr", "linkonce", "linkonce_odr", "extern_weak")
BOUND_OTHERWISE: Final = (*WEAK, "internal", "private", "hidden", "protected", "common", "thread_local")
UNPRINTABLE: Final = re.compile(r"[\0\n\r]")
# The starts of the labels that pyllc and the assemblers make. A target's own labels use one of them too.
OWN_LABEL: Final = re.compile(r"\.L(BB|CPI|JTI|func_|exception|address|entry|veneer|tmp|debug_|stub|__unnamed)")
USUAL_SECTIONS: Final = (".", ".text", ".data", ".bss", ".rodata", ".tdata", ".tbss", ".data.rel.ro")
ESCAPES: Final = {byte: f"\\{byte:03o}" for byte in range(256) if not 32 <= byte < 127} | {34: '\\"', 92: "\\\\"}


def string_literal(data: bytes) -> str:
    return '"' + data.decode("latin-1").translate(ESCAPES) + '"'


def text_literal(text: str) -> str:
    return string_literal(text.encode(errors="surrogateescape"))


def quoted(name: str) -> str:
    if PLAIN_NAME.fullmatch(name):
        return name
    if UNPRINTABLE.search(name):
        raise CompileError(f"assembly cannot express the name {name!r}")
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def name_of(item: ir.Global) -> str:
    """A leading byte 1 asks for no prefix, which ELF has none of."""
    if item.renamed:
        return f"{'.L' if item.private else ''}__unnamed.{item.number}"
    if item.private:
        return f".L{item.name}"
    return f"__unnamed_{item.name}" if item.numbered else quoted(item.name.removeprefix("\x01"))


def local_alias(item: ir.Global) -> str:
    """A second name, which no other library's definition can preempt."""
    name = f".L{item.name}$local"
    return name if PLAIN_NAME.fullmatch(name) and not OWN_LABEL.match(name) else f".L__unnamed.{item.number}$local"


def settle_names(module: ir.Module, pic: bool) -> None:
    """Decides which symbols of the file's own must change their names, and which get a local alias."""
    sections = {item.attributes.get("section") for item in module.globals.values()}
    in_library = pic and not module.flag("PIE Level")
    for item in module.globals.values():
        name = f".L{item.name}" if item.private else item.name.removeprefix("\x01")
        clashes = OWN_LABEL.match(name) is not None or name in sections or name in USUAL_SECTIONS
        if item.private:
            item.renamed = clashes or name in module.globals or not PLAIN_NAME.fullmatch(name)
        elif item.internal:
            item.renamed = clashes or UNPRINTABLE.search(name) is not None
        elif clashes:
            raise CompileError(f"the symbol '{name}' has the name of a section, or of one of the compiler's labels")
        item.aliased = in_library and _needs_local_alias(item)


def _needs_local_alias(item: ir.Global) -> bool:
    """The IR says that references bind to this definition, but a linker would think it open to preemption."""
    words = item.attributes.words
    if "dso_local" not in words or not item.defined or item.kind == "ifunc" or "comdat" in words:
        return False
    return not any([word in words for word in BOUND_OTHERWISE])


def block_address(function: ir.Global, block: str) -> str:
    return f".Laddress{function.number}_{block.encode(errors='surrogateescape').hex()}"


def reference(symbol: Symbol) -> str:
    """How code names an address."""
    target = symbol.target
    if target is None:
        name = quoted(symbol.name)
    elif symbol.block:
        name = block_address(target, symbol.block)
    else:
        name = local_alias(target) if target.aliased else name_of(target)
    return f"{name}{symbol.offset:+}" if symbol.offset else name


def labels(item: ir.Global) -> list[str]:
    """The lines that define its names at the current place."""
    return [f"{name_of(item)}:", f"{local_alias(item)}:"] if item.aliased else [f"{name_of(item)}:"]


def binding(item: ir.Global) -> list[str]:
    """The directives for its linkage and visibility."""
    words, directives = item.attributes.words, []
    if any([word in words for word in WEAK]):
        directives.append("weak")
    elif item.defined and not item.internal:
        directives.append("globl")
    directives += [word for word in ("hidden", "protected") if word in words]
    return [f"\t.{directive}\t{name_of(item)}" for directive in directives]
