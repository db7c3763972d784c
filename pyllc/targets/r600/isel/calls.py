"""The kernel ABI. Constant buffer 0 holds the sizes of the grid, then the arguments, then the implicit arguments."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir.layout import align_up
from pyllc.isel.aggregates import load_value
from pyllc.isel.convention import Convention
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory
from pyllc.mir.operands import Symbol
from pyllc.mir.types import S32, low_level, pointer
from pyllc.support.errors import unsupported
from pyllc.targets.r600.memories import ARGUMENTS, CONSTANT_BYTES
from pyllc.targets.r600.registers import W, gpr

FIRST_ARGUMENT: Final = 36  # Its offset: after three sizes, in three dimensions each.
ANY_ALIGNMENT: Final = 1 << 30  # As the stack's, so that no local has to align itself.


def argument_address(b: Builder, offset: int) -> Reg:
    return b.const(pointer(ARGUMENTS, 32), offset)


def _is_in_place(attributes: ir.Attributes) -> bool:
    """Whether the buffer holds what a pointer argument points to, and not the pointer."""
    return attributes.has("byref") or attributes.has("byval")


def argument_offsets(fn: Function) -> list[int]:
    """The offset of each argument in the buffer, and lastly that of the implicit ones."""
    layout, signature = fn.module.layout, fn.source.signature
    offsets = []
    end = 0
    for declared, attributes in zip(signature.types, signature.attributes, strict=True):
        ty, align = declared, 0
        if _is_in_place(attributes):
            ty = attributes.type
            align = int(attributes.get("align") or "0")
        start = align_up(end, align or layout.align(ty))
        offsets.append(FIRST_ARGUMENT + start)
        end = start + layout.size(ty)
    return [*offsets, FIRST_ARGUMENT + align_up(end, 4)]


def _check_kernel(fn: Function) -> None:
    """Refuses shaders, and the signatures that a kernel cannot have."""
    source = fn.source
    for word in source.attributes.words:
        if word.startswith("amdgpu_") and word != "amdgpu_kernel":
            raise unsupported(f"the calling convention {word}")
    if source.signature.result.text != "void" or source.signature.fixed >= 0:
        raise unsupported("a kernel with a result or with variadic arguments")
    for name in fn.module.attached(source, "kernel_arg_base_type").strings():
        if name.startswith(("image", "sampler_t")) and name.endswith("_t"):
            raise unsupported(f"an image or sampler argument ({name})")


class KernelConvention(Convention):
    def __init__(self) -> None:
        super().__init__(gpr(0, W), ANY_ALIGNMENT)  # There is no stack, so nothing reads this stack pointer.

    def receive(self, b: Builder) -> list[list[Reg]] | None:
        fn = b.fn
        _check_kernel(fn)
        signature, layout = fn.source.signature, fn.module.layout
        values = []
        for ty, attributes, offset in zip(signature.types, signature.attributes, argument_offsets(fn), strict=False):
            address = argument_address(b, offset)
            mem = Memory(0, CONSTANT_BYTES, ARGUMENTS).part(offset, 0)
            if _is_in_place(attributes):  # The kernel gets a private copy.
                size = layout.size(attributes.type)
                copy = b.make(G.FRAME_INDEX, low_level(ty, layout), [fn.new_stack_object("local", size, 4)])
                b.emit(G.MEMCPY, [], [copy, address, b.const(S32, size), mem.align], Memory(0, 4))
                values.append([copy])
            else:
                values.append(load_value(b, ty, address, mem))
        return values

    def check_call(self, callee: Reg | Symbol) -> None:
        raise unsupported(f"an operation that needs the library function '{callee.name}'")

    def ret(self, b: Builder, uses: list[Reg]) -> None:
        b.emit(b.machine.isa["RETURN"], [], [])
