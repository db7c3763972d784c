"""Sizes, alignments and field offsets under an LLVM data layout string."""

from __future__ import annotations

from typing import Final

from pyllc.ir.types import ARRAY, FLOAT, INT, POINTER, STRUCT, VECTOR, Type
from pyllc.support.errors import CompileError, unsupported

DEEPEST_TYPE: Final = 200
LARGE_VARIABLE: Final = 16  # A variable of more bytes than this, with no stated alignment, is aligned to as many.
DEFAULTS: Final = "a:0:64-p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128"


def align_up(value: int, alignment: int) -> int:
    return (value + alignment - 1) & -alignment


def power_of_two_above(value: int) -> int:
    """The least power of two that is at least `value`."""
    return 1 << (value - 1).bit_length() if value > 1 else 1


class Shape:
    """A type's size, with its padding; its alignment; and for a struct, its members' offsets."""

    def __init__(self, size: int, align: int, offsets: list[int]) -> None:
        self.size = align_up(size, align)
        self.align = align
        self.offsets = offsets


class DataLayout:
    def __init__(self, text: str) -> None:
        self.text = text
        self._specs: dict[str, list[int]] = {}
        self._shapes: dict[Type, Shape] = {}
        self._depth = 0
        for spec in f"{DEFAULTS}-{text}".split("-"):
            name, *numbers = spec.split(":")
            if name[:1] in ("a", "p", "i", "f", "v") and numbers:
                self._specs["p0" if name == "p" else name] = [int(number) for number in numbers]

    def _pointer(self, space: int) -> list[int]:
        """The size and the alignments, in bits, of a pointer."""
        return self._specs.get(f"p{space}") or self._specs["p0"]

    def pointer_bits(self, space: int = 0) -> int:
        return self._pointer(space)[0]

    def bits(self, ty: Type) -> int:
        """Of a scalar or a vector."""
        if ty.kind == VECTOR:
            return ty.count * self.bits(ty.element)
        return self.pointer_bits(ty.space) if ty.kind == POINTER else ty.bits

    def size(self, ty: Type) -> int:
        """The distance between neighbours in an array."""
        return self._shape(ty).size

    def align(self, ty: Type) -> int:
        return self._shape(ty).align

    def preferred_align(self, ty: Type) -> int:
        """What the layout recommends, which may be more than the type needs."""
        if ty.kind == ARRAY:
            return self.preferred_align(ty.element)
        if ty.kind == STRUCT:
            return max(self.align(ty), self._specs["a"][-1] // 8)
        if ty.kind == POINTER:
            return self._pointer(ty.space)[1:3][-1] // 8
        return max(self.align(ty), self._spec(ty)[-1] // 8)

    def variable_align(self, ty: Type, stated: int, has_section: bool) -> int:
        """The alignment of a defined variable, as LLVM's optimisations assume it. `stated` is 0 with no `align`."""
        if stated and has_section:  # Padding would break a table that the linker gathers.
            return stated
        preferred = self.preferred_align(ty)
        if stated:
            return stated if stated >= preferred else max(stated, self.align(ty))
        return max(preferred, LARGE_VARIABLE) if self.size(ty) > LARGE_VARIABLE else preferred

    def placed_align(self, ty: Type, stated: int) -> int:
        """For a variable. As with GCC, packed structs start on a word: programs do point at their members."""
        while ty.kind == ARRAY:
            ty = ty.element
        return max(stated, 4) if ty.packed else stated

    def offset(self, ty: Type, index: int) -> int:
        """Of a member of a struct, an array or a vector."""
        return self._shape(ty).offsets[index] if ty.kind == STRUCT else index * self.size(ty.element)

    def _shape(self, ty: Type) -> Shape:
        shape = self._shapes.get(ty)
        if shape is None:
            if self._depth == DEEPEST_TYPE:
                self._depth = 0
                raise CompileError(f"the type {ty.text[:80]} is nested over the limit of {DEEPEST_TYPE} levels")
            self._depth += 1
            shape = self._shapes[ty] = self._measure(ty)
            self._depth -= 1
        return shape

    def _measure(self, ty: Type) -> Shape:
        if ty.kind == ARRAY:
            return Shape(ty.count * self.size(ty.element), self.align(ty.element), [])
        if ty.kind == STRUCT:
            size, align, offsets = 0, 1, []
            for field in ty.fields:
                field_align = 1 if ty.packed else self.align(field)
                offsets.append(align_up(size, field_align))
                size = offsets[-1] + self.size(field)
                align = max(align, field_align)
            return Shape(size, align, offsets)
        bits = self.bits(ty)
        size = (bits + 7) // 8
        if ty.kind == POINTER:
            return Shape(size, self._pointer(ty.space)[1] // 8, [])
        return Shape(size, self._spec(ty)[0] // 8, [])

    def _spec(self, ty: Type) -> list[int]:
        """The needed alignment of a number or a vector, in bits, then the preferred one if that differs."""
        bits = self.bits(ty)
        if ty.kind == INT:
            widths = sorted([int(name[1:]) for name in self._specs if name[0] == "i"])
            width = next((width for width in widths if width >= bits), widths[-1])
            return self._specs[f"i{width}"]
        if ty.kind == FLOAT or ty.kind == VECTOR:
            natural = [8 * power_of_two_above((bits + 7) // 8)]
            return self._specs.get(f"{'f' if ty.kind == FLOAT else 'v'}{bits}", natural)
        raise unsupported(f"the type {ty.text}")
