"""The symbols of a module's items: how code refers to them, and what is said of them."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mc.expressions import Ref
from pyllc.mc.format import ObjectFormat
from pyllc.mc.fragments import Declare, Fragment, Label, Trait
from pyllc.mir.operands import Symbol

VISIBILITIES: Final = {"hidden": Trait.HIDDEN, "protected": Trait.PROTECTED}


def block_address(format: ObjectFormat, function: ir.Global, block: str) -> str:
    return format.label(f"address{function.number}_{block.encode(errors='surrogateescape').hex()}")


def function_start(format: ObjectFormat, function: ir.Global) -> str:
    """Only a module with debug information has these labels."""
    return format.label(f"func_begin{function.number}")


def function_end(format: ObjectFormat, function: ir.Global) -> str:
    return format.label(f"func_end{function.number}")


def reference(format: ObjectFormat, symbol: Symbol, implied_modifier: str = "") -> Ref:
    """How code names an address."""
    target = symbol.target
    if target is None:
        name = symbol.name
    elif symbol.block:
        name = block_address(format, target, symbol.block)
    else:
        name = format.local_alias(target) or format.name(target)
    return Ref(name, symbol.offset, symbol.modifier or implied_modifier)


def labels(format: ObjectFormat, item: ir.Global, note: str = "") -> list[Fragment]:
    """Defines its names at the current address."""
    own, alias = Label(format.name(item), note), format.local_alias(item)
    return [own, Label(alias)] if alias else [own]


def linkage(format: ObjectFormat, item: ir.Global) -> list[Fragment]:
    """Nothing for an item that is local, or that another file defines."""
    if item.weak:
        return [Declare(format.name(item), Trait.WEAK)]
    if item.defined and not item.internal:
        return [Declare(format.name(item), Trait.GLOBAL)]
    return []


def visibility(format: ObjectFormat, item: ir.Global) -> list[Fragment]:
    return [Declare(format.name(item), trait) for word, trait in VISIBILITIES.items() if item.attributes.has(word)]


def binding(format: ObjectFormat, item: ir.Global) -> list[Fragment]:
    return linkage(format, item) + visibility(format, item)
