"""Which ELF section a function or a variable goes in, by llc's rules.

What an item holds gives it a `usual` section, such as `.text` or `.rodata.str1.1`. It may name another instead, which
then takes its flags from the usual one: a variable in `.rodata.counter` is still writable.
"""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir.metadata import GlobalName
from pyllc.mc.elf.names import name_of
from pyllc.mc.elf.section import NO_SYMBOL, ElfSection, standard_kind
from pyllc.mc.usual import MERGEABLE, PRAGMAS, chosen_name, usual_section
from pyllc.support.errors import CompileError

# These names decide the flags and the type, whatever is in the section.
DECIDING_NAMES: Final = [
    (r"\.s?bss(\.|$)|\.(gnu|llvm)\.linkonce\.s?b\.", ("aw", "nobits")),
    (r"\.tbss(\.|$)|\.(gnu|llvm)\.linkonce\.tb\.", ("awT", "nobits")),
    (r"\.tdata(\.|$)|\.(gnu|llvm)\.linkonce\.td\.", ("awT", "progbits")),
    (r"(__llvm_cov(map|fun|data|names)|\.llvmbc|\.llvmcmd)$", ("", "progbits")),
]
LLVM_TYPES: Final = {".llvm.offloading": "0x6fff4c0b", ".llvm.lto": "0x6fff4c0c"}
FIRST_OWN_SECTION: Final = 1 << 16  # Targets have the lower numbers for `unique`.


def settle_sections(module: ir.Module, pic: bool) -> None:
    """An assembler wants one set of flags for a name, so items that need another get a second section of that name."""
    variants: dict[str, dict[tuple[str, str], int]] = {}
    items = [item for item in module.globals.values() if item.defined and item.kind not in ("alias", "ifunc")]
    for item in sorted(items, key=lambda item: item.kind != "function"):
        if not item.attributes.has("section") and not any([item.attributes.has(word) for word in PRAGMAS.values()]):
            continue
        usual = usual_section(module, item, pic)
        name = chosen_name(item, usual)
        if not name:
            continue
        kind = _chosen_kind(item, name, usual)
        if kind[1] == "nobits" and (item.value is None or not ir.is_zero(item.value)):
            raise CompileError(f"'{item.name}' is not all zeros, so it cannot go in the section {name}")
        known = variants.setdefault(name, {standard_kind(name) or kind: 0})
        item.section_variant = known.setdefault(kind, FIRST_OWN_SECTION + item.number)


def _chosen_kind(item: ir.Global, name: str, usual: str) -> tuple[str, str]:
    """The flags and the type of a section that the item has named."""
    for pattern, kind in DECIDING_NAMES:
        if re.match(pattern, name):
            return kind
    flags, section_type = standard_kind(usual) or ("a", "progbits")
    standard = standard_kind(name)
    if name.startswith(".note"):
        section_type = "note"
    elif standard is not None and standard[1].endswith("_array"):
        flags, section_type = standard
    return "e" if item.attributes.has("!exclude") else flags, LLVM_TYPES.get(name, section_type)


def _linked(module: ir.Module, item: ir.Global) -> str:
    """The symbol of `!associated`, with which the linker keeps or drops the section."""
    for named in module.attached(item, "associated").items:
        if isinstance(named, GlobalName):
            linked = module.globals[named.name]
            return name_of(linked) if linked.defined else NO_SYMBOL
    return ""


def _temperature(module: ir.Module, item: ir.Global) -> str:
    """`hot` or `unlikely`, by which a linker gathers sections; or another prefix from a profile."""
    stated = module.attached(item, "section_prefix").strings()
    if stated:
        return stated[-1]
    if item.kind != "function" or item.attributes.has("optnone"):
        return ""
    if item.attributes.has("hot"):
        return "hot"
    return "unlikely" if item.attributes.has("cold") else ""


def _stands_alone(module: ir.Module, item: ir.Global) -> bool:
    return item.attributes.has("retained") or bool(_linked(module, item))


def _section_name(module: ir.Module, item: ir.Global, usual: str, separate: bool) -> str:
    """`separate` asks for a section of its own, which mergeable data does not need."""
    chosen = chosen_name(item, usual)
    if chosen:
        return chosen
    temperature = _temperature(module, item)
    name = f"{usual}.{temperature}" if temperature else usual
    if item.attributes.get("comdat") or _stands_alone(module, item) or (separate and not MERGEABLE.match(usual)):
        return f"{name}.{name_of(item)}"
    return f"{name}." if temperature else name


def section(module: ir.Module, item: ir.Global, usual: str, separate: bool) -> ElfSection:
    name, chosen = _section_name(module, item, usual, separate), bool(chosen_name(item, usual))
    flags, kind = _chosen_kind(item, name, usual) if chosen else standard_kind(usual) or ("a", "progbits")
    found = ElfSection(name, flags, kind, 0, _linked(module, item), item.attributes.get("comdat"))
    found.unique = FIRST_OWN_SECTION + item.number if _stands_alone(module, item) else item.section_variant
    mergeable = None if chosen else MERGEABLE.match(usual)
    if mergeable is not None:
        found.flags += "MS" if mergeable[1] == "str" else "M"
        found.entry_size = int(mergeable[2])
    if found.linked:
        found.flags += "o"
    if found.group:
        found.flags += "G"
        found.comdat = module.comdats.get(found.group) != "nodeduplicate"
    if item.attributes.has("retained"):
        found.flags += "R"
    return found


def companion(function: ir.Global) -> ir.Global:
    """Stands for data that belongs to a function, and is discarded with it."""
    kept = {word: function.attributes.get(word) for word in ("comdat", "private") if function.attributes.has(word)}
    holder = ir.Global(function.name, "constant", ir.Attributes(kept))
    holder.number, holder.renamed = function.number, function.renamed
    return holder
