"""The ELF symbols of a module's functions and variables."""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir import module as ir
from pyllc.mc.dialect import PLAIN_NAME, UNPRINTABLE
from pyllc.support.errors import CompileError

TEMPORARY: Final = ".L"  # A local name that starts so is left out of the table of symbols.
BOUND_OTHERWISE: Final = (*ir.WEAK, "internal", "private", "hidden", "protected", "common", "thread_local")
# The starts of the labels that pyllc and the assemblers make. A target's own labels use one of them too.
OWN_LABEL: Final = re.compile(r"\.L(BB|CPI|JTI|func_|exception|address|entry|veneer|tmp|debug_|stub|__unnamed)")
USUAL_SECTIONS: Final = (".", ".text", ".data", ".bss", ".rodata", ".tdata", ".tbss", ".data.rel.ro")


def name_of(item: ir.Global) -> str:
    """A leading byte 1 asks for no prefix, which ELF has none of."""
    if item.renamed:
        return f"{TEMPORARY if item.private else ''}__unnamed.{item.number}"
    if item.private:
        return TEMPORARY + item.name
    return f"__unnamed_{item.name}" if item.numbered else item.name.removeprefix("\x01")


def local_alias(item: ir.Global) -> str:
    name = f".L{item.name}$local"
    return name if PLAIN_NAME.fullmatch(name) and not OWN_LABEL.match(name) else f".L__unnamed.{item.number}$local"


def settle_names(module: ir.Module, pic: bool) -> None:
    """Decides which symbols of the file's own must change their names, and which get a local alias."""
    sections = {item.attributes.get("section") for item in module.globals.values()}
    in_library = pic and not module.flag("PIE Level")
    for item in module.globals.values():
        name = TEMPORARY + item.name if item.private else item.name.removeprefix("\x01")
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
