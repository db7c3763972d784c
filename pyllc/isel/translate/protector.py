"""The stack protector: a copy of `__stack_chk_guard` above the locals, checked before the function is left."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.isel.calls import Calls
from pyllc.isel.target import Lowering
from pyllc.mir.builder import Builder
from pyllc.mir.code import Reg
from pyllc.mir.function import Function
from pyllc.mir.memory import Memory

SMALLEST_BUFFER: Final = "8"


def _has_array(ty: types.Type) -> bool:
    return ty.kind == types.ARRAY or (ty.kind == types.STRUCT and any([_has_array(field) for field in ty.fields]))


def wants_protector(fn: Function, body: list[ir.BasicBlock]) -> bool:
    """`sspreq` always does, `sspstrong` with any alloca, and `ssp` with one that is dynamic or has a large array."""
    attributes = fn.source.attributes
    if not attributes.has("ssp") and not attributes.has("sspstrong"):
        return attributes.has("sspreq")
    allocas = [i for block in body for i in block.instructions if i.opcode == "alloca"]
    if attributes.has("sspstrong"):
        return bool(allocas)
    least = int(attributes.get('"stack-protector-buffer-size"') or SMALLEST_BUFFER)
    size = fn.module.layout.size
    return any([bool(i.operands) or (_has_array(i.subject) and size(i.subject) >= least) for i in allocas])


def load_guard(b: Builder, target: Lowering) -> Reg:
    size = b.fn.word.bits // 8
    return b.load(b.fn.word, target.guard_address(b), Memory(size, size, 0, True))


class Protector:
    def __init__(self, calls: Calls, target: Lowering) -> None:
        b = calls.b
        size = calls.fn.word.bits // 8
        self.target = target
        self.calls = calls
        self.slot = b.fn.new_stack_object("guard", size, size)
        self.access = Memory(size, size, 0, True)
        b.store(load_guard(b, self.target), b.frame_address(self.slot), self.access)

    def check(self) -> None:
        b = self.calls.b
        failed, intact = b.fn.new_block(), b.fn.new_block()
        b.branch(
            b.icmp("ne", b.load(b.fn.word, b.frame_address(self.slot), self.access), load_guard(b, self.target)),
            failed,
            intact,
        )
        b.at_end(failed)
        failed.cold = True
        self.calls.library("__stack_chk_fail", types.VOID, [], [])
        b.at_end(intact)
