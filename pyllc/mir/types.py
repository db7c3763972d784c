"""Low-level types: a size, and whether it is a pointer or a vector. They are interned, and compare with `is`."""

from __future__ import annotations

from typing import Final

from pyllc.ir import types as ir
from pyllc.ir.layout import DataLayout
from pyllc.support.errors import unsupported


class LLT:
    """A low-level type, as in GlobalISel. Get one from `scalar`, `vector` or `pointer`."""

    def __init__(self, name: str, lane_bits: int, lanes: int, space: int | None = None) -> None:
        self.name = name
        self.lanes = lanes  # 1 for a scalar or a pointer.
        self.vector = lanes > 1
        self.lane_bits = lane_bits
        self.bits = lane_bits * lanes
        self.bytes = (self.bits + 7) // 8  # That a load or a store of it takes.
        self.mask = (1 << lane_bits) - 1  # One lane with every bit set.
        self.is_pointer = space is not None
        self.space = space or 0  # A pointer's address space. An address that is an integer counts as in space 0.
        self.index = len(_TYPES)

    @property
    def element(self) -> LLT:
        return scalar(self.lane_bits) if self.vector else self

    @property
    def plain(self) -> LLT:
        """The integer in place of a pointer."""
        return scalar(self.bits) if self.is_pointer else self

    def with_lane_bits(self, bits: int) -> LLT:
        return vector(self.lanes, bits)

    def with_lanes(self, lanes: int) -> LLT:
        return vector(lanes, self.lane_bits)

    def __repr__(self) -> str:
        return self.name


SMALL_BITS: Final = 31
KEY_SHIFT: Final = 20  # A key packs two numbers into one, which is quicker to look up than a tuple.
_TYPES: Final[dict[int, LLT]] = {}


def vector(lanes: int, lane_bits: int) -> LLT:
    """A vector of one lane is a scalar. A vector of pointers is one of integers."""
    key = lane_bits << KEY_SHIFT | lanes
    found = _TYPES.get(key)
    if found is None:
        name = f"<{lanes} x s{lane_bits}>" if lanes > 1 else f"s{lane_bits}"
        found = _TYPES[key] = LLT(name, lane_bits, lanes)
    return found


def scalar(bits: int) -> LLT:
    return vector(1, bits)


def pointer(space: int, bits: int) -> LLT:
    key = -(space << KEY_SHIFT | bits)
    found = _TYPES.get(key)
    if found is None:
        found = _TYPES[key] = LLT(f"p{space}", bits, 1, space)
    return found


def low_level(ty: ir.Type, layout: DataLayout) -> LLT:
    """The low-level type of an IR type that is no aggregate."""
    if ty.kind == ir.POINTER:
        return pointer(ty.space, layout.pointer_bits(ty.space))
    if ty.kind == ir.VECTOR:
        return vector(ty.count, low_level(ty.element, layout).bits)
    if ty.kind != ir.INT and (ty.kind != ir.FLOAT or ty.text in ("x86_fp80", "ppc_fp128")):
        raise unsupported(f"the type {ty.text}")
    return scalar(ty.bits)


def signed(value: int, bits: int) -> int:
    """The low `bits` of a value, read as two's complement."""
    if bits > SMALL_BITS and 0 <= value < 1 << SMALL_BITS:  # Most are, and the sign of 64 bits is a slow number.
        return value
    sign = 1 << (bits - 1)
    return (value & (sign - 1)) - (value & sign)


def ones(count: int) -> int:
    return (1 << count) - 1


def is_power_of_two(value: int) -> bool:
    return value > 0 and not value & (value - 1)


def is_low_mask(value: int) -> bool:
    return value > 0 and not value & (value + 1)


def log2(value: int) -> int:
    return value.bit_length() - 1


def trailing_zeros(value: int) -> int:
    return (value & -value).bit_length() - 1


UNTYPED: Final = scalar(0)
S1: Final = scalar(1)
S8: Final = scalar(8)
S16: Final = scalar(16)
S32: Final = scalar(32)
S64: Final = scalar(64)
S128: Final = scalar(128)
