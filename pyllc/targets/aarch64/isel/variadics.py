"""The `va_arg` instruction, without branches.

A `va_list` has a pointer to the next argument on the stack, the ends of the areas where the general and the vector
registers were saved, and for each area the negative offset of its next argument.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir import types
from pyllc.ir.layout import DataLayout, align_up
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import S32, S64, is_power_of_two, scalar
from pyllc.support.errors import unsupported

POINTER_FIELD: Final = Memory(8, 8)
OFFSET_FIELD: Final = Memory(4, 4)


class SaveArea:
    """Where in the `va_list` its end and its offset are, and the bytes that it has for each register."""

    def __init__(self, end: int, offset: int, stride: int) -> None:
        self.end = end
        self.offset = offset
        self.stride = stride


GENERAL: Final = SaveArea(8, 24, 8)
VECTOR: Final = SaveArea(16, 28, 16)


def _area(ty: types.Type, layout: DataLayout) -> SaveArea:
    """Refuses a type whose registers do not hold it as memory does."""
    member = ty.element if ty.kind == types.ARRAY else ty
    lane, size = member.element, layout.size(member)
    if member.kind == types.FLOAT and member.text not in ("x86_fp80", "ppc_fp128"):
        return VECTOR
    whole_lanes = lane.kind == types.POINTER or (8 <= lane.bits <= 64 and is_power_of_two(lane.bits))
    if member.kind == types.VECTOR and whole_lanes and size in (8, 16):
        return VECTOR
    if member.kind in (types.INT, types.POINTER) and (size == 8 or (member is ty and size <= 16)):
        return GENERAL
    raise unsupported(f"va_arg of the type {ty.text}")


def next_argument(b: Builder, va_list: Reg, ty: types.Type) -> Reg:
    """Steps the list, and gives the argument's address."""
    layout, pointer = b.fn.module.layout, va_list.ty
    area = _area(ty, layout)
    size, align = align_up(layout.size(ty), 8), max(layout.align(ty), 8)
    members = ty.count if ty.kind == types.ARRAY else 1

    offset_field = b.offset(va_list, area.offset)
    offset = b.load(S32, offset_field, OFFSET_FIELD)
    if area is GENERAL and align > area.stride:
        offset = b.and_(b.add(offset, align - 1), -align)
    after = b.add(offset, size if area is GENERAL else members * area.stride)
    in_registers = b.icmp("sle", after, 0)
    b.store(b.select(in_registers, after, 0), offset_field, OFFSET_FIELD)
    saved = b.add(b.load(S64, b.offset(va_list, area.end), POINTER_FIELD), b.sext(offset, S64))

    stack = b.load(S64, va_list, POINTER_FIELD)
    stacked = b.and_(b.add(stack, align - 1), -align) if align > 8 else stack
    b.store(b.select(in_registers, stack, b.add(stacked, size)), va_list, POINTER_FIELD)

    address = b.zext(b.select(in_registers, saved, stacked), pointer)
    return _gather(b, address, ty, in_registers) if area is VECTOR and members > 1 else address


def _gather(b: Builder, address: Reg, array: types.Type, in_registers: Reg) -> Reg:
    """A copy of an array of floats or vectors, whose members lie apart if they came in registers."""
    size = b.fn.module.layout.size(array.element)
    stride = b.select(in_registers, b.const(S64, VECTOR.stride), size)
    copy = b.frame_address(b.fn.new_stack_object("local", size * array.count, size))
    for n in range(array.count):
        member = b.load(scalar(8 * size), address, Memory(size, min(size, 8)))
        b.store(member, b.offset(copy, n * size), Memory(size, size))
        address = b.offset(address, stride)
    return copy
