"""The names by which code refers to a module's items, and to places within them."""

from __future__ import annotations

from pyllc.ir import module as ir
from pyllc.mc.expressions import Ref
from pyllc.mc.format import ObjectFormat
from pyllc.mir.operands import Symbol


def block_address(format: ObjectFormat, function: ir.Global, block: str) -> str:
    return format.label(f"address{function.number}_{block.encode(errors='surrogateescape').hex()}")


def function_start(format: ObjectFormat, function: ir.Global) -> str:
    """A function has this label only if its emitter `needs_start_label`."""
    return format.label(f"func_begin{function.number}")


def function_end(format: ObjectFormat, function: ir.Global) -> str:
    return format.label(f"func_end{function.number}")


def reference(format: ObjectFormat, symbol: Symbol, implied_modifier: str = "") -> Ref:
    """How code names an address."""
    target = symbol.target
    if target is None:
        name = format.external_name(symbol.name)
    elif symbol.block:
        name = block_address(format, target, symbol.block)
    else:
        name = format.local_alias(target) or format.name(target)
    return Ref(name, symbol.offset, symbol.modifier or implied_modifier)
