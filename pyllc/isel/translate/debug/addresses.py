"""At -O0, keeps on the stack the addresses of variables that live outside the frame, so a debugger always finds them.

They are arrays of variable length, and what is passed or returned through a pointer. It does so with or without debug
information, which may not change the code.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.debug.terms import Address, Computed
from pyllc.mir.memory import Memory

# Front ends put at least one of these on a pointer that stands for a value of the source.
OF_A_VALUE: Final = ("sret", "dead_on_return", "align", "dereferenceable")


def keep_address(b: Builder, address: Reg) -> None:
    fn, ty = b.fn, address.ty
    if fn.level or not fn.machine.has_debug_info or fn.source.attributes.has("naked"):
        return
    slot = fn.new_stack_object("local", ty.bytes, ty.bytes)
    b.store(address, b.frame_address(slot), Memory(ty.bytes, ty.bytes))
    fn.debug.equivalents[address] = Computed(ty.bits, G.LOAD, [Address(fn.word.bits, slot)])


def keep_parameters(b: Builder, entry: ir.BasicBlock) -> None:
    """A parameter that the function stores itself is a pointer of the source, and needs nothing."""
    fn = b.fn
    if fn.level:
        return
    values = [i.operands[0] for i in entry.instructions if i.opcode == "store"]
    stored = {value.name for value in values if isinstance(value, ir.Local)}
    for name, attributes in zip(fn.source.parameters, fn.source.signature.attributes, strict=True):
        if name not in stored and any([attributes.has(word) for word in OF_A_VALUE]):
            for reg in fn.locals[name]:
                if reg.ty.is_pointer and reg.made_by(G.COPY) is not None:
                    keep_address(b, reg)
