"""Prints an operand of machine IR."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from pyllc.mir.code import JumpTable, Operand
from pyllc.mir.operands import Clobbers, PoolEntry, StackObject, Symbol

LARGEST_DECIMAL: Final = 1 << 64


def string_text(text: str) -> str:
    import json

    return json.dumps(text)


def name_text(name: str) -> str:
    return f"@{name if re.fullmatch(r'[A-Za-z_.][A-Za-z0-9_.$]*', name) else string_text(name)}"


def _symbol_text(symbol: Symbol) -> str:
    block = f":{string_text(symbol.block)}" if symbol.block else ""
    offset = f"{symbol.offset:+}" if symbol.offset else ""
    text = name_text(symbol.name) + block + offset
    return f"{symbol.modifier}({text})" if symbol.modifier else text


def list_text(items: Sequence[Operand]) -> str:
    return f"[{', '.join([operand_text(item) for item in items])}]"


def operand_text(operand: Operand) -> str:
    if isinstance(operand, Symbol):
        return _symbol_text(operand)
    if isinstance(operand, StackObject):
        return f"stack.{operand.number}"
    if isinstance(operand, PoolEntry):
        return f"pool.{operand.number}"
    if isinstance(operand, JumpTable):
        return f"table.{operand.number}"
    if isinstance(operand, Clobbers):
        return f"clobbers.{operand.name}"
    if isinstance(operand, tuple):
        return list_text(operand)
    if isinstance(operand, str):
        return operand if operand.isidentifier() and operand.isascii() else string_text(operand)
    if isinstance(operand, int):
        return hex(operand) if operand >= LARGEST_DECIMAL else str(int(operand))
    return repr(operand)
