"""What a function or a variable holds, as the name of the section that is usual for that in ELF.

Each object format goes from there to a section of its own.
"""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.mc.format import variable_align

MERGEABLE: Final = re.compile(r"\.rodata\.(str|cst)(\d+)")
MERGEABLE_SIZES: Final = (4, 8, 16, 32)
# The attributes by which `#pragma clang section` replaces a usual section.
PRAGMAS: Final = {
    ".data": '"data-section"', ".bss": '"bss-section"', ".rodata": '"rodata-section"',
    ".data.rel.ro": '"relro-section"',
}  # fmt: skip


def usual_section(module: ir.Module, item: ir.Global, pic: bool) -> str:
    """For a definition, by what it holds."""
    value = item.value
    if value is None:
        return ".text"
    zero = ir.is_zero(value) and item.kind != "constant" and not item.attributes.has("section")
    if item.attributes.has("thread_local"):
        return ".tbss" if zero else ".tdata"
    if item.kind != "constant":
        return ".bss" if zero else ".data"
    if has_address(value):
        return ".data.rel.ro" if pic and _needs_loader(module, value) else ".rodata"
    if not item.attributes.has("unnamed_addr"):
        return ".rodata"
    size, align = module.layout.size(item.type), variable_align(module, item)
    if _is_string(value):
        return f".rodata.str{item.type.element.bits // 8}.{align}"
    return f".rodata.cst{size}" if size in MERGEABLE_SIZES and align <= size else ".rodata"


def has_address(value: ir.Value) -> bool:
    if isinstance(value, ir.Aggregate):
        return any([has_address(item) for item in value.items])
    if isinstance(value, ir.Expression):
        return any([has_address(operand) for operand in value.instruction.operands])
    return isinstance(value, ir.Address)


def _needs_loader(module: ir.Module, value: ir.Value) -> bool:
    """Whether it depends on where the program is loaded. The distance between two local addresses does not."""
    if isinstance(value, ir.Aggregate):
        return any([_needs_loader(module, item) for item in value.items])
    if not isinstance(value, ir.Expression):
        return isinstance(value, ir.Address)
    operands = value.instruction.operands
    if value.instruction.opcode == "sub" and all([_is_local_address(module, operand) for operand in operands]):
        return False
    return any([_needs_loader(module, operand) for operand in operands])


def _is_local_address(module: ir.Module, value: ir.Value) -> bool:
    while isinstance(value, ir.Expression) and value.instruction.opcode in ("ptrtoint", "getelementptr"):
        value = value.instruction.operands[0]
    if not isinstance(value, ir.Address):
        return False
    return bool(value.label) or value.local_equivalent or module.globals[value.name].local


def _is_string(value: ir.Value) -> bool:
    """Whether it is an array of characters of which the last alone is zero."""
    ty = value.type
    if ty.kind != types.ARRAY or ty.element.kind != types.INT or ty.element.bits not in (8, 16, 32):
        return False
    if isinstance(value, ir.Data):
        return ty.element.bits == 8 and value.data.find(0) == len(value.data) - 1
    if isinstance(value, ir.Aggregate):
        return ir.is_zero(value.items[-1]) and not any([ir.is_zero(item) for item in value.items[:-1]])
    return ty.count == 1 and isinstance(value, ir.Bits)


def chosen_name(item: ir.Global, usual: str) -> str:
    """The section that the item's source names, if any."""
    pragma = PRAGMAS.get(".rodata" if MERGEABLE.match(usual) else usual, "")
    return item.attributes.get("section") or item.attributes.get(pragma)
