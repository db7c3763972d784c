"""The size of a variable of the source."""

from __future__ import annotations

from typing import Final

from pyllc.ir.metadata import Node

POINTERS: Final = ("DW_TAG_pointer_type", "DW_TAG_reference_type", "DW_TAG_rvalue_reference_type")
LONGEST_CHAIN: Final = 200  # Of typedefs and qualifiers. Only a broken module has a cycle of them.


def variable_bits(variable: Node, pointer_bits: int) -> int:
    """0 if it has none, or none that is known before it exists."""
    ty = variable.node("type")
    for _ in range(LONGEST_CHAIN):
        is_alias = ty.kind == "DIDerivedType" or ty.written("tag") == "DW_TAG_enumeration_type"
        if ty.number("size") or not is_alias:
            break
        if ty.written("tag") in POINTERS:
            return pointer_bits
        ty = ty.node("baseType")
    return ty.number("size")
