"""Translates the intrinsics that fill or copy memory an element at a time. Each becomes a loop."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.ir import module as ir
from pyllc.isel.translate.vector_intrinsics import Handler
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.memory import Memory
from pyllc.mir.types import ones, scalar
from pyllc.support.errors import unsupported


def _for_each(b: Builder, length: Reg, step: int, body: Callable[[Reg], None]) -> None:
    """Builds `for (offset = 0; offset != length; offset += step) body(offset)`."""
    start = b.block
    head = b.fn.new_block()
    inside = b.fn.new_block()
    after = b.fn.new_block()
    b.jump(head)
    b.at_end(head)
    phi = b.phi(length.ty, [b.const(length.ty, 0), start])
    b.branch(b.icmp("ne", phi.dest, length), inside, after)
    b.at_end(inside)
    body(phi.dest)
    phi.add_arg(b.add(phi.dest, step))
    phi.add_arg(b.block)
    b.jump(head)
    b.at_end(after)


def _atomic_elements(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    """memcpy, memmove and memset whose elements are each read and written whole."""
    dest = args[0]
    source = args[1]
    length = b.zext(args[2], b.fn.word)
    size = args[3].value
    ty = scalar(8 * size)
    backwards = b.icmp("ugt", b.to_int(dest), b.to_int(source)) if name.startswith("memmove") else None

    def element(offset: Reg) -> None:
        if backwards is not None:
            offset = b.select(backwards, b.sub(b.sub(length, size), offset), offset)
        if name.startswith("memset"):
            value = b.mul(b.zext(source, ty), ones(ty.bits) // 255)
        else:
            reading = Memory(size, size, source.ty.space, False, "unordered")
            value = b.make(G.ATOMIC_LOAD, ty, [b.offset(source, offset)], reading)
        writing = Memory(size, size, dest.ty.space, False, "unordered")
        b.emit(G.ATOMIC_STORE, [], [value, b.offset(dest, offset)], writing)

    _for_each(b, length, size, element)
    return []


def _pattern(b: Builder, name: str, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
    ty = i.operands[2].type
    if ty.aggregate:
        raise unsupported(f"llvm.{name} of a struct or an array")
    assert i.signature is not None
    dest, value, count, volatile = args
    step = b.fn.module.layout.size(ty)
    whole = Memory(0, int(i.signature.attributes[0].get("align") or "1"), dest.ty.space, bool(volatile.value))
    access = whole.part(step, value.ty.bytes)

    def element(offset: Reg) -> None:
        b.store(value, b.offset(dest, offset), access)

    _for_each(b, b.mul(b.zext(count, b.fn.word), step), step, element)
    return []


LOOP_HANDLERS: Final[dict[str, Handler]] = {
    "memcpy.element.unordered.atomic": _atomic_elements,
    "memmove.element.unordered.atomic": _atomic_elements,
    "memset.element.unordered.atomic": _atomic_elements,
    "experimental.memset.pattern": _pattern,
}
