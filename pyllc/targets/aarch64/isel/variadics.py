"""Variadic functions: the start of a `va_list`, and the `va_arg` instruction, which needs no branches.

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
from pyllc.mir.opcodes import Bank
from pyllc.mir.types import LLT, S32, S64, is_power_of_two, scalar
from pyllc.support.errors import unsupported
from pyllc.targets.aarch64.isel.assigner import ARGUMENT_REGISTERS, SLOT, argument_register
from pyllc.targets.aarch64.registers import FPR, GPR, V2S64

LIST_SIZE: Final = 32
POINTER_FIELD: Final = Memory(8, 8)
OFFSET_FIELD: Final = Memory(4, 4)


class SaveArea:
    """Where the argument registers of one bank are saved."""

    def __init__(self, end_field: int, offset_field: int, stride: int) -> None:
        self.end_field = end_field  # These two are offsets within the `va_list`.
        self.offset_field = offset_field
        self.stride = stride  # The bytes for each register.


GENERAL: Final = SaveArea(end_field=8, offset_field=24, stride=8)
VECTOR: Final = SaveArea(end_field=16, offset_field=28, stride=16)


def start_list(b: Builder, general_used: int, vectors_used: int, stack_size: int) -> list[Reg]:
    """Saves the registers that the named parameters have left, and gives the fields of a fresh `va_list`."""
    general, vectors = _read_registers(b, GPR, S64, general_used), []
    if b.machine.has("fp-armv8"):
        vectors = _read_registers(b, FPR, V2S64 if b.machine.has("neon") else S64, vectors_used)
    general_end, general_offset = _fill_area(b, GENERAL, general)
    vector_end, vector_offset = _fill_area(b, VECTOR, vectors)
    stack = b.frame_address(b.fn.new_stack_object("fixed", 0, SLOT, stack_size))
    return [stack, general_end, vector_end, general_offset, vector_offset]


def _read_registers(b: Builder, bank: Bank, ty: LLT, first: int) -> list[Reg]:
    return [b.read(argument_register(bank, ty, number), ty) for number in range(first, ARGUMENT_REGISTERS)]


def _fill_area(b: Builder, area: SaveArea, values: list[Reg]) -> tuple[Reg, Reg]:
    """Stores values in a new save area. Gives its end, and the offset of the first value from that."""
    size = area.stride * len(values)
    start = b.frame_address(b.fn.new_stack_object("local", max(size, 1), area.stride))
    for n, value in enumerate(values):
        b.store(value, b.offset(start, n * area.stride), Memory(value.ty.bytes, area.stride))
    return b.offset(start, size), b.const(S32, -size)


def aligned_up(b: Builder, x: Reg, align: int) -> Reg:
    return b.and_(b.add(x, align - 1), -align)


def area_for(ty: types.Type, layout: DataLayout) -> SaveArea:
    """The area for arguments of a type. Refuses one whose registers do not hold it as memory does."""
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
    area = area_for(ty, layout)
    size = align_up(layout.size(ty), SLOT)
    align = max(layout.align(ty), SLOT)
    members = ty.count if ty.kind == types.ARRAY else 1

    # The argument is in the save area if it ends within that. If not, the area is used up.
    offset_field = b.offset(va_list, area.offset_field)
    offset = b.load(S32, offset_field, OFFSET_FIELD)
    if area is GENERAL and align > area.stride:
        offset = aligned_up(b, offset, align)
    after = b.add(offset, size if area is GENERAL else members * area.stride)
    in_registers = b.icmp("sle", after, 0)
    b.store(b.select(in_registers, after, 0), offset_field, OFFSET_FIELD)
    saved = b.add(b.load(S64, b.offset(va_list, area.end_field), POINTER_FIELD), b.sext(offset, S64))

    # Or else it is on the stack.
    stack = b.load(S64, va_list, POINTER_FIELD)
    stacked = aligned_up(b, stack, align) if align > SLOT else stack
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
