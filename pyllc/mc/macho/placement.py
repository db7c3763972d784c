"""Which Mach-O section a function or a variable goes in, by llc's rules."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mc.format import variable_align
from pyllc.mc.macho import section as S
from pyllc.mc.usual import MERGEABLE, chosen_name, has_address, usual_section
from pyllc.support.errors import CompileError

BY_USUAL_NAME: Final = {
    ".text": S.TEXT, ".rodata": S.CONSTANTS, ".data.rel.ro": S.POINTERS, ".data": S.DATA, ".tdata": S.THREAD_DATA,
    ".tbss": S.THREAD_ZEROS,
}  # fmt: skip
WIDEST_STRING_ALIGNMENT: Final = 16


def section_of(module: ir.Module, item: ir.Global) -> S.MachOSection:
    """For a thread-local variable, that of its first value."""
    usual = usual_section(module, item, pic=True)
    chosen = chosen_name(item, usual)
    if chosen and not item.attributes.has("thread_local"):
        return _named_section(item, chosen)
    if usual == ".bss" and not item.weak:  # The linker cannot choose among definitions that take no room.
        return S.LOCAL_ZEROS if item.internal else S.SHARED_ZEROS
    if usual == ".rodata" and item.value is not None and has_address(item.value):
        return S.POINTERS  # As with llc, even if it holds only distances.
    if MERGEABLE.match(usual):
        return _for_literal(module, item, usual)
    return BY_USUAL_NAME.get(usual, S.DATA)


def _named_section(item: ir.Global, specifier: str) -> S.MachOSection:
    try:
        section = S.parse_section(specifier)
    except ValueError as reason:
        raise CompileError(f"'{item.name}' cannot go in the section '{specifier}': {reason}") from None
    if section.zero_filled and (item.value is None or not ir.is_zero(item.value)):
        raise CompileError(f"'{item.name}' is not all zeros, so it cannot go in the section {specifier}")
    return section


def _for_literal(module: ir.Module, item: ir.Global, usual: str) -> S.MachOSection:
    """A constant whose address does not matter may be merged with its equals, if no other file can replace it."""
    if item.weak:
        return S.CONSTANTS
    if usual.startswith(".rodata.str1.") and variable_align(module, item) <= WIDEST_STRING_ALIGNMENT:
        return S.STRINGS
    if usual.startswith(".rodata.cst") and item.private:
        return S.LITERALS.get(module.layout.size(item.type), S.CONSTANTS)
    return S.CONSTANTS
