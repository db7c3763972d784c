"""Variadic functions on Apple's systems. Every unnamed argument is on the stack, and a `va_list` points at the next."""

from __future__ import annotations

from typing import Final

from pyllc.ir import types
from pyllc.ir.layout import align_up
from pyllc.isel.softfloat import extend_bfloat, round_to_bfloat
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import S64, scalar
from pyllc.targets.aarch64.isel.assigner import SLOT
from pyllc.targets.aarch64.isel.variadics import aligned_up, area_for
from pyllc.targets.aarch64.registers import STACK_ALIGNMENT

LIST_SIZE: Final = 8
WORD: Final = Memory(SLOT, SLOT)


def _is_short_float(ty: types.Type) -> bool:
    return ty.kind == types.FLOAT and ty.bits < S64.bits


def promote(b: Builder, ty: types.Type, is_signed: bool, value: Reg) -> tuple[types.Type, Reg]:
    """An unnamed integer fills its slot, and a float travels as a double."""
    if ty.kind == types.INT and ty.bits < S64.bits:
        return types.integer(S64.bits), b.resize(G.SEXT if is_signed else G.ZEXT, value, S64)
    if _is_short_float(ty):
        exact = extend_bfloat(b, value) if ty is types.BFLOAT else value
        return types.ieee_float(S64.bits), b.make(G.FPEXT, S64, [exact])
    return ty, value


def start_list(b: Builder, stack_size: int) -> list[Reg]:
    return [b.frame_address(b.fn.new_stack_object("fixed", 0, SLOT, stack_size))]


def next_argument(b: Builder, va_list: Reg, ty: types.Type) -> Reg:
    """Steps the list, and gives the argument's address."""
    layout = b.fn.module.layout
    area_for(ty, layout)  # It refuses what does not lie on the stack as it does in memory.
    start, align = b.load(S64, va_list, WORD), min(layout.align(ty), STACK_ALIGNMENT)
    if align > SLOT:
        start = aligned_up(b, start, align)
    b.store(b.add(start, align_up(layout.size(ty), SLOT)), va_list, WORD)
    address = b.zext(start, va_list.ty)
    return _narrowed_copy(b, address, ty) if _is_short_float(ty) else address


def _narrowed_copy(b: Builder, address: Reg, ty: types.Type) -> Reg:
    """The address of a float of the type `ty` that has the value of the double at another."""
    double, narrow = b.load(S64, address, WORD), scalar(ty.bits)
    value = round_to_bfloat(b, double) if ty is types.BFLOAT else b.make(G.FPTRUNC, narrow, [double])
    copy = b.frame_address(b.fn.new_stack_object("local", narrow.bytes, narrow.bytes))
    b.store(value, copy, Memory(narrow.bytes, narrow.bytes))
    return copy
