"""A struct result that the IR passes through an `sret` pointer, where the convention returns it in registers.

  call void @div(ptr sret({i32, i32}) %p, i32 %a, i32 %b)     =>     %words = call [2 x i32] @div(i32 %a, i32 %b)
                                                                     store [2 x i32] %words, ptr %p

The callee builds the struct in a local, and loads the words from there when it returns.
"""

from __future__ import annotations

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory


class SmallStruct:
    """`position` is that of the `sret` parameter. `signature` is without it, and has the words as its result."""

    def __init__(self, fn: Function, declared: ir.Signature, position: int) -> None:
        layout, attributes = fn.module.layout, declared.attributes[position]
        self.position = position
        self.size = layout.size(attributes.type)
        self.align = int(attributes.get("align") or "0") or layout.align(attributes.type)
        self.word = fn.word
        self.words = (self.size + fn.word.bytes - 1) // fn.word.bytes
        self.signature = ir.Signature(types.sequence(types.ARRAY, self.words, types.integer(fn.word.bits)))
        self.signature.result_attributes = declared.result_attributes
        self.signature.function_attributes = declared.function_attributes
        self.signature.fixed = declared.fixed - 1 if declared.fixed > position else declared.fixed
        for index, ty in enumerate(declared.types):
            if index != position:
                self.signature.add(ty, declared.attributes[index])

    def other_arguments(self, arguments: list[list[Reg]]) -> list[list[Reg]]:
        return arguments[: self.position] + arguments[self.position + 1 :]

    def new_local(self, b: Builder) -> Reg:
        """The address of room for the struct, in whole words."""
        step = self.word.bytes
        return b.frame_address(b.fn.new_stack_object("local", step * self.words, max(step, self.align)))

    def load(self, b: Builder, local: Reg) -> list[Reg]:
        step = self.word.bytes
        return [b.load(self.word, b.offset(local, step * n), Memory(step, step)) for n in range(self.words)]

    def store(self, b: Builder, words: list[Reg], address: Reg) -> None:
        """It writes no byte beyond the struct."""
        at, whole = 0, Memory(0, self.align)
        while at < self.size:
            count = self.word.bytes
            while count > self.size - at:
                count //= 2
            value, skipped = words[at // self.word.bytes], at % self.word.bytes
            if skipped:
                value = b.lshr(value, 8 * skipped)
            b.store(value, b.offset(address, at), whole.part(at, count))
            at += count


def small_struct(fn: Function, signature: ir.Signature, largest: int) -> SmallStruct | None:
    """The signature's `sret` result, if it has one of at most `largest` bytes."""
    if largest:
        for position, attributes in enumerate(signature.attributes):
            if attributes.has("sret") and fn.module.layout.size(attributes.type) <= largest:
                return SmallStruct(fn, signature, position)
    return None
