"""At -O0, keeps on the stack the addresses of variables that live outside the frame, so a debugger always finds them.

They are arrays of variable length, and what is passed or returned through a pointer. It does so with or without debug
information, which may not change the code.
"""

from __future__ import annotations

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.debug.terms import Address, Computed
from pyllc.mir.memory import Memory


def keep_address(b: Builder, address: Reg) -> None:
    fn, ty = b.fn, address.ty
    if fn.level or not fn.machine.has_debug_info or fn.source.attributes.has("naked"):
        return
    slot = fn.new_stack_object("local", ty.bytes, ty.bytes)
    b.store(address, b.frame_address(slot), Memory(ty.bytes, ty.bytes))
    fn.debug.equivalents[address] = Computed(ty.bits, G.LOAD, [Address(fn.word.bits, slot)])


def keep_parameters(b: Builder, blocks: list[ir.BasicBlock]) -> None:
    """Only a call is likely to overwrite one. One that the function stores itself is a pointer of the source."""
    fn = b.fn
    if fn.level or not any([_is_real_call(i) for block in blocks for i in block.instructions]):
        return
    values = [i.operands[0] for i in blocks[0].instructions if i.opcode == "store"]
    stored = {value.name for value in values if isinstance(value, ir.Local)}
    for name, ty in zip(fn.source.parameters, fn.source.signature.types, strict=True):
        if ty is types.PTR and name not in stored and fn.locals[name][0].made_by(G.COPY) is not None:
            keep_address(b, fn.locals[name][0])


def _is_real_call(i: ir.Instruction) -> bool:
    if i.signature is None:
        return False
    callee = i.operands[0]
    return isinstance(callee, ir.Local) or (isinstance(callee, ir.Address) and not callee.name.startswith("llvm."))
