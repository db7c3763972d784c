"""Structs and arrays as values: each is the list of its scalars and vectors."""

from __future__ import annotations

from typing import Final

from pyllc.ir import types
from pyllc.ir.layout import DataLayout
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import low_level
from pyllc.support.errors import CompileError

LARGEST_VALUE: Final = 1 << 16


def flatten(ty: types.Type, layout: DataLayout, start: int = 0) -> list[tuple[types.Type, int]]:
    """The scalars and vectors in a type, with their offsets."""
    if not ty.aggregate:
        return [] if ty is types.VOID else [(ty, start)]
    count = len(ty.fields) if ty.kind == types.STRUCT else ty.count
    if max(count, layout.size(ty)) > LARGEST_VALUE:
        raise CompileError(f"a value of the type {ty.text[:80]} is over the limit of {LARGEST_VALUE} bytes")
    return [leaf for n in range(count) for leaf in flatten(ty.member(n), layout, start + layout.offset(ty, n))]


def load_value(b: Builder, ty: types.Type, address: Reg, mem: Memory) -> list[Reg]:
    """Loads each part. `mem` is the access to the whole; its size is not read."""
    layout = b.fn.module.layout
    values = []
    for leaf, offset in flatten(ty, layout):
        low = low_level(leaf, layout)
        part = b.offset(address, offset) if offset else address
        values.append(b.load(low, part, mem.part(offset, low.bytes)))
    return values


def store_value(b: Builder, ty: types.Type, values: list[Reg], address: Reg, mem: Memory) -> None:
    for value, (_, offset) in zip(values, flatten(ty, b.fn.module.layout), strict=True):
        b.store(value, b.offset(address, offset) if offset else address, mem.part(offset, value.ty.bytes))


def copy_memory(b: Builder, dest: Reg, source: Reg, size: int, align: int) -> None:
    b.emit(G.MEMCPY, [], [dest, source, b.const(b.fn.word, size), align], Memory(0, align))
